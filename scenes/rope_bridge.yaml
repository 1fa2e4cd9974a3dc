# Ten planks on two ropes, and a barrel that rolls out onto them.
format: 1
include: [yard.yaml]

prefabs:
  near tie:                              # a Mesh on a joint draws it as a cord
    prefab: rope
    Joint: {kind: {type: distance, max_length: 0.16}, anchor_a: [0.2, 0, 0.5], anchor_b: [-0.2, 0, 0.5]}
  far tie:
    prefab: near tie
    Joint: {anchor_a: [0.2, 0, -0.5], anchor_b: [-0.2, 0, -0.5]}
  bank:
    prefab: stone
    Collider: {shape: {type: box, size: [2, 2.4, 2]}}

entities:
  - {name: left bank, prefab: bank, Transform: {position: [-3.825, 1.2, 0]}}
  - {name: right bank, prefab: bank, Transform: {position: [3.825, 1.2, 0]}}

  - name: plank
    prefab: wood
    Transform: {position: [-2.475, 2.35, 0]}
    RigidBody: {mass: 6, linear_damping: 0.5, angular_damping: 1}
    Collider: {shape: {type: box, size: [0.4, 0.06, 1.2]}}
    grid: {count: [10, 1, 1], spacing: [0.55, 0, 0]}

  - {prefab: near tie, Joint: {body_a: left bank, body_b: "plank[0]", anchor_a: [1, 1.15, 0.5]}}
  - {prefab: far tie, Joint: {body_a: left bank, body_b: "plank[0]", anchor_a: [1, 1.15, -0.5]}}
  - {prefab: near tie, Joint: {body_a: "plank[0]", body_b: "plank[1]"}}
  - {prefab: far tie, Joint: {body_a: "plank[0]", body_b: "plank[1]"}}
  - {prefab: near tie, Joint: {body_a: "plank[1]", body_b: "plank[2]"}}
  - {prefab: far tie, Joint: {body_a: "plank[1]", body_b: "plank[2]"}}
  - {prefab: near tie, Joint: {body_a: "plank[2]", body_b: "plank[3]"}}
  - {prefab: far tie, Joint: {body_a: "plank[2]", body_b: "plank[3]"}}
  - {prefab: near tie, Joint: {body_a: "plank[3]", body_b: "plank[4]"}}
  - {prefab: far tie, Joint: {body_a: "plank[3]", body_b: "plank[4]"}}
  - {prefab: near tie, Joint: {body_a: "plank[4]", body_b: "plank[5]"}}
  - {prefab: far tie, Joint: {body_a: "plank[4]", body_b: "plank[5]"}}
  - {prefab: near tie, Joint: {body_a: "plank[5]", body_b: "plank[6]"}}
  - {prefab: far tie, Joint: {body_a: "plank[5]", body_b: "plank[6]"}}
  - {prefab: near tie, Joint: {body_a: "plank[6]", body_b: "plank[7]"}}
  - {prefab: far tie, Joint: {body_a: "plank[6]", body_b: "plank[7]"}}
  - {prefab: near tie, Joint: {body_a: "plank[7]", body_b: "plank[8]"}}
  - {prefab: far tie, Joint: {body_a: "plank[7]", body_b: "plank[8]"}}
  - {prefab: near tie, Joint: {body_a: "plank[8]", body_b: "plank[9]"}}
  - {prefab: far tie, Joint: {body_a: "plank[8]", body_b: "plank[9]"}}
  - {prefab: near tie, Joint: {body_a: "plank[9]", body_b: right bank, anchor_b: [-1, 1.15, 0.5]}}
  - {prefab: far tie, Joint: {body_a: "plank[9]", body_b: right bank, anchor_b: [-1, 1.15, -0.5]}}

  - name: barrel
    Transform: {position: [-4, 2.8, 0], rotation_deg: [90, 0, 0]}
    RigidBody: {mass: 60, velocity: [1.5, 0, 0]}
    Collider: {shape: {type: cylinder, radius: 0.4, height: 0.8}, rolling_resistance: 0.03}
    Mesh: {color: "#e5484d", texture: block.png}

  - Camera: {fov_deg: 45}
    OrbitCamera: {target: [0, 1.8, 0], distance: 9, yaw_deg: 15, pitch_deg: 20}
