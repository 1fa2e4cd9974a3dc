# Fifteen planks on two ropes, with stays from the four posts.
format: 1

prefabs:
  rope:                                  # a Mesh on a joint draws it as a cord
    Mesh: {shape: {type: sphere, radius: 0.025}, color: "#d8c08e"}
  left tie:
    prefab: rope
    Joint: {kind: {type: distance, max_length: 0.125}, anchor_a: [-0.85, 0, -0.25], anchor_b: [-0.85, 0, 0.25]}
  right tie:
    prefab: left tie
    Joint: {anchor_a: [0.85, 0, -0.25], anchor_b: [0.85, 0, 0.25]}
  post:
    Collider: {shape: {type: cylinder, radius: 0.12, height: 2.4}, collision_layer: 2}
    Mesh: {color: "#5d3f2a"}
  pier:
    Collider: {shape: {type: box, size: [2.6, 6, 1.4]}}
    Mesh: {color: "#aaa59c"}

entities:
  - {name: near pier, prefab: pier, Transform: {position: [0, -0.58, -27.59]}}
  - {name: far pier, prefab: pier, Transform: {position: [0, -0.58, -38.41]}}
  - {name: post, prefab: post, Transform: {position: [-1.1, 3.5, -38]}, grid: {count: [2, 1, 2], spacing: [2.2, 0, 10]}}
  - name: plank
    Transform: {position: [0, 2.37, -28.66]}
    RigidBody: {mass: 9, linear_damping: 1, angular_damping: 3}
    Collider: {shape: {type: box, size: [1.9, 0.08, 0.52]}, friction: 0.9}
    Mesh: {shape: {type: box, size: [1.9, 0.04, 0.44]}, color: "#b9854f"}
    grid: {count: [1, 1, 15], spacing: [0, 0, -0.62]}

  - {prefab: left tie, Joint: {body_a: near pier, body_b: "plank[0]", anchor_a: [-0.85, 2.95, -0.7]}}
  - {prefab: left tie, Joint: {body_a: "plank[0]", body_b: "plank[1]"}}
  - {prefab: left tie, Joint: {body_a: "plank[1]", body_b: "plank[2]"}}
  - {prefab: left tie, Joint: {body_a: "plank[2]", body_b: "plank[3]"}}
  - {prefab: left tie, Joint: {body_a: "plank[3]", body_b: "plank[4]"}}
  - {prefab: left tie, Joint: {body_a: "plank[4]", body_b: "plank[5]"}}
  - {prefab: left tie, Joint: {body_a: "plank[5]", body_b: "plank[6]"}}
  - {prefab: left tie, Joint: {body_a: "plank[6]", body_b: "plank[7]"}}
  - {prefab: left tie, Joint: {body_a: "plank[7]", body_b: "plank[8]"}}
  - {prefab: left tie, Joint: {body_a: "plank[8]", body_b: "plank[9]"}}
  - {prefab: left tie, Joint: {body_a: "plank[9]", body_b: "plank[10]"}}
  - {prefab: left tie, Joint: {body_a: "plank[10]", body_b: "plank[11]"}}
  - {prefab: left tie, Joint: {body_a: "plank[11]", body_b: "plank[12]"}}
  - {prefab: left tie, Joint: {body_a: "plank[12]", body_b: "plank[13]"}}
  - {prefab: left tie, Joint: {body_a: "plank[13]", body_b: "plank[14]"}}
  - {prefab: left tie, Joint: {body_a: "plank[14]", body_b: far pier, anchor_b: [-0.85, 2.95, 0.7]}}
  - {prefab: right tie, Joint: {body_a: near pier, body_b: "plank[0]", anchor_a: [0.85, 2.95, -0.7]}}
  - {prefab: right tie, Joint: {body_a: "plank[0]", body_b: "plank[1]"}}
  - {prefab: right tie, Joint: {body_a: "plank[1]", body_b: "plank[2]"}}
  - {prefab: right tie, Joint: {body_a: "plank[2]", body_b: "plank[3]"}}
  - {prefab: right tie, Joint: {body_a: "plank[3]", body_b: "plank[4]"}}
  - {prefab: right tie, Joint: {body_a: "plank[4]", body_b: "plank[5]"}}
  - {prefab: right tie, Joint: {body_a: "plank[5]", body_b: "plank[6]"}}
  - {prefab: right tie, Joint: {body_a: "plank[6]", body_b: "plank[7]"}}
  - {prefab: right tie, Joint: {body_a: "plank[7]", body_b: "plank[8]"}}
  - {prefab: right tie, Joint: {body_a: "plank[8]", body_b: "plank[9]"}}
  - {prefab: right tie, Joint: {body_a: "plank[9]", body_b: "plank[10]"}}
  - {prefab: right tie, Joint: {body_a: "plank[10]", body_b: "plank[11]"}}
  - {prefab: right tie, Joint: {body_a: "plank[11]", body_b: "plank[12]"}}
  - {prefab: right tie, Joint: {body_a: "plank[12]", body_b: "plank[13]"}}
  - {prefab: right tie, Joint: {body_a: "plank[13]", body_b: "plank[14]"}}
  - {prefab: right tie, Joint: {body_a: "plank[14]", body_b: far pier, anchor_b: [0.85, 2.95, 0.7]}}

  - {prefab: rope, Joint: {kind: {type: distance, max_length: 3.00}, body_a: "plank[12]", body_b: "post[0]", anchor_a: [-0.92, 0, 0], anchor_b: [0, 1.05, 0]}}
  - {prefab: rope, Joint: {kind: {type: distance, max_length: 4.49}, body_a: "plank[9]", body_b: "post[0]", anchor_a: [-0.92, 0, 0], anchor_b: [0, 1.05, 0]}}
  - {prefab: rope, Joint: {kind: {type: distance, max_length: 3.00}, body_a: "plank[12]", body_b: "post[1]", anchor_a: [0.92, 0, 0], anchor_b: [0, 1.05, 0]}}
  - {prefab: rope, Joint: {kind: {type: distance, max_length: 4.49}, body_a: "plank[9]", body_b: "post[1]", anchor_a: [0.92, 0, 0], anchor_b: [0, 1.05, 0]}}
  - {prefab: rope, Joint: {kind: {type: distance, max_length: 3.00}, body_a: "plank[2]", body_b: "post[2]", anchor_a: [-0.92, 0, 0], anchor_b: [0, 1.05, 0]}}
  - {prefab: rope, Joint: {kind: {type: distance, max_length: 4.49}, body_a: "plank[5]", body_b: "post[2]", anchor_a: [-0.92, 0, 0], anchor_b: [0, 1.05, 0]}}
  - {prefab: rope, Joint: {kind: {type: distance, max_length: 3.00}, body_a: "plank[2]", body_b: "post[3]", anchor_a: [0.92, 0, 0], anchor_b: [0, 1.05, 0]}}
  - {prefab: rope, Joint: {kind: {type: distance, max_length: 4.49}, body_a: "plank[5]", body_b: "post[3]", anchor_a: [0.92, 0, 0], anchor_b: [0, 1.05, 0]}}
