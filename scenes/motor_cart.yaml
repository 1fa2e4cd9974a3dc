# Four hinge motors drive a cart and its load over a hump.
format: 1
include: [yard.yaml]

prefabs:
  wheel:
    Transform: {rotation_deg: [90, 0, 0]}
    RigidBody: {mass: 8}
    Collider: {shape: {type: cylinder, radius: 0.35, height: 0.16}, friction: 1}
    Mesh: {color: "#5b6478", texture: tiles.png}
  axle:                                  # the axis is the wheel's own
    Joint: {kind: {type: hinge, axis: [0, 1, 0], motor_speed_deg: -240, max_motor_torque: 80}, body_b: cart}

entities:
  - name: cart
    Transform: {position: [-6, 0.5, 0]}
    RigidBody: {mass: 60}
    Mesh: {color: "#e5484d"}
    Collider:
      shape:
        type: compound
        parts:
          - {shape: {type: box, size: [1.8, 0.12, 0.9]}}
          - {shape: {type: box, size: [0.08, 0.3, 0.9]}, position: [-0.86, 0.21, 0]}
          - {shape: {type: box, size: [0.08, 0.3, 0.9]}, position: [0.86, 0.21, 0]}
  - {name: load, prefab: crate, Transform: {position: [-6, 0.86, 0]}}

  - {name: front left, prefab: wheel, Transform: {position: [-5.35, 0.35, -0.55]}}
  - {name: front right, prefab: wheel, Transform: {position: [-5.35, 0.35, 0.55]}}
  - {name: rear left, prefab: wheel, Transform: {position: [-6.65, 0.35, -0.55]}}
  - {name: rear right, prefab: wheel, Transform: {position: [-6.65, 0.35, 0.55]}}
  - {prefab: axle, Joint: {body_a: front left, anchor_b: [0.65, -0.15, -0.55]}}
  - {prefab: axle, Joint: {body_a: front right, anchor_b: [0.65, -0.15, 0.55]}}
  - {prefab: axle, Joint: {body_a: rear left, anchor_b: [-0.65, -0.15, -0.55]}}
  - {prefab: axle, Joint: {body_a: rear right, anchor_b: [-0.65, -0.15, 0.55]}}

  - name: hump
    prefab: stone
    Collider:
      shape:
        type: convex_hull
        points: [[-3, 0, -1.5], [-3, 0, 1.5], [-0.7, 0.6, -1.2], [-0.7, 0.6, 1.2],
                 [0.7, 0.6, -1.2], [0.7, 0.6, 1.2], [3, 0, -1.5], [3, 0, 1.5]]

  - Camera: {fov_deg: 45}
    OrbitCamera: {target: [0, 0.6, 0], distance: 11, yaw_deg: 10, pitch_deg: 16}
