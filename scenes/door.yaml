# A ball rolls through a swing door, which a weak motor then closes against its stop.
format: 1
include: [yard.yaml]

entities:
  - name: door
    prefab: wood
    Transform: {position: [0, 1.02, 0]}
    RigidBody: {mass: 15}
    Collider: {shape: {type: box, size: [1.2, 2, 0.06]}}
    children:
      - Transform: {position: [0.48, 0, 0.06]}
        Mesh: {shape: {type: sphere, radius: 0.04}, color: gold}

  - name: hinge
    Joint:
      kind: {type: hinge, axis: [0, 1, 0], limits_deg: [0, 100], motor_speed_deg: -40, max_motor_torque: 4}
      body_a: door
      anchor_a: [-0.6, 0, 0]
      anchor_b: [-0.6, 1.02, 0]          # without a body_b, this is a point in the world

  - name: wall
    prefab: stone
    Collider:
      shape:
        type: compound
        parts:
          - {shape: {type: box, size: [2, 2.6, 0.2]}, position: [-1.65, 1.3, 0]}
          - {shape: {type: box, size: [2, 2.6, 0.2]}, position: [1.65, 1.3, 0]}
          - {shape: {type: box, size: [1.3, 0.54, 0.2]}, position: [0, 2.33, 0]}

  - name: ball
    Transform: {position: [0.2, 0.3, 3]}
    RigidBody: {mass: 40, velocity: [0, 0, -4]}
    Collider: {shape: {type: sphere, radius: 0.3}, rolling_resistance: 0.02}
    Mesh: {color: "#e5484d"}

  - Camera: {fov_deg: 45}
    OrbitCamera: {target: [0, 1, 0], distance: 7, yaw_deg: 25, pitch_deg: 18}
