# The cord is slack for its first 5 m, and then pulls like a spring.
format: 1
include: [yard.yaml]

entities:
  - name: jumper
    Transform: {position: [0.5, 16, 0], rotation_deg: [0, 0, -60]}
    RigidBody: {mass: 70, velocity: [1, 0, 0], linear_damping: 0.1, angular_damping: 1}
    Collider: {shape: {type: capsule, radius: 0.3, height: 1.7}}
    Mesh: {color: "#e5484d"}

  - name: cord
    Joint:
      kind: {type: spring, rest_length: 5, stiffness: 300, damping: 20, pushes: false}
      body_a: jumper
      anchor_a: [0, -0.8, 0]
      anchor_b: [0, 15, 0]
    Mesh: {shape: {type: cylinder, radius: 0.04}, color: "#f5a524"}

  - name: tower
    prefab: stone
    Collider:
      shape:
        type: compound
        parts:
          - {shape: {type: cylinder, radius: 0.5, height: 15}, position: [-5, 7.5, 0]}
          - {shape: {type: box, size: [5.6, 0.3, 1.4]}, position: [-2.9, 15.1, 0]}

  - Camera: {fov_deg: 45}
    OrbitCamera: {target: [-1, 8, 0], distance: 24, yaw_deg: 15, pitch_deg: 8}
