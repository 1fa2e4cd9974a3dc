# Eleven bodies fall down the stairs. The figure stands upright where its joints start.
format: 1
include: [yard.yaml]

prefabs:
  part:
    RigidBody: {velocity: [0, 0, 1.3], angular_damping: 1}
    Mesh: {color: "#e8c9a0"}
  arm: {prefab: part, Collider: {shape: {type: capsule, radius: 0.05, height: 0.32}}}
  leg: {prefab: part, Collider: {shape: {type: capsule, radius: 0.075, height: 0.46}}, Mesh: {color: "#3e6fb0"}}
  shoulder: {Joint: {kind: {type: ball_socket, swing_limit_deg: 120, twist_limit_deg: 40}, anchor_a: [0, 0.15, 0], body_b: chest}}
  hip: {Joint: {kind: {type: ball_socket, swing_limit_deg: 60, twist_limit_deg: 20}, anchor_a: [0, 0.22, 0], body_b: hips}}
  elbow: {Joint: {kind: {type: hinge, axis: [1, 0, 0], limits_deg: [-140, 0]}, anchor_a: [0, 0.15, 0], anchor_b: [0, -0.15, 0]}}
  knee: {Joint: {kind: {type: hinge, axis: [1, 0, 0], limits_deg: [0, 140]}, anchor_a: [0, 0.22, 0], anchor_b: [0, -0.22, 0]}}

entities:
  - {name: head, prefab: part, Transform: {position: [0, 3.66, 0]}, RigidBody: {angular_damping: 10}, Collider: {shape: {type: sphere, radius: 0.11}}}
  - {name: chest, prefab: part, Transform: {position: [0, 3.33, 0]}, Collider: {shape: {type: box, size: [0.34, 0.4, 0.2]}}, Mesh: {color: "#e5484d"}}
  - {name: hips, prefab: part, Transform: {position: [0, 3.02, 0]}, Collider: {shape: {type: box, size: [0.32, 0.2, 0.19]}}, Mesh: {color: "#3e6fb0"}}
  - {name: left arm, prefab: arm, Transform: {position: [0.23, 3.33, 0]}}
  - {name: right arm, prefab: arm, Transform: {position: [-0.23, 3.33, 0]}}
  - {name: left forearm, prefab: arm, Transform: {position: [0.23, 3.03, 0]}}
  - {name: right forearm, prefab: arm, Transform: {position: [-0.23, 3.03, 0]}}
  - {name: left thigh, prefab: leg, Transform: {position: [0.09, 2.7, 0]}}
  - {name: right thigh, prefab: leg, Transform: {position: [-0.09, 2.7, 0]}}
  - {name: left shin, prefab: leg, Transform: {position: [0.09, 2.26, 0]}}
  - {name: right shin, prefab: leg, Transform: {position: [-0.09, 2.26, 0]}}

  - name: neck
    Joint: {kind: {type: ball_socket, swing_limit_deg: 35, twist_limit_deg: 60}, body_a: head, body_b: chest, anchor_a: [0, -0.12, 0], anchor_b: [0, 0.21, 0]}
  - name: waist
    Joint: {kind: {type: ball_socket, swing_limit_deg: 30, twist_limit_deg: 25}, body_a: chest, body_b: hips, anchor_a: [0, -0.2, 0], anchor_b: [0, 0.11, 0]}
  - {prefab: shoulder, Joint: {body_a: left arm, anchor_b: [0.23, 0.15, 0]}}
  - {prefab: shoulder, Joint: {body_a: right arm, anchor_b: [-0.23, 0.15, 0]}}
  - {prefab: hip, Joint: {body_a: left thigh, anchor_b: [0.09, -0.1, 0]}}
  - {prefab: hip, Joint: {body_a: right thigh, anchor_b: [-0.09, -0.1, 0]}}
  - {prefab: elbow, Joint: {body_a: left forearm, body_b: left arm}}
  - {prefab: elbow, Joint: {body_a: right forearm, body_b: right arm}}
  - {prefab: knee, Joint: {body_a: left shin, body_b: left thigh}}
  - {prefab: knee, Joint: {body_a: right shin, body_b: right thigh}}

  - name: stairs
    prefab: stone
    Collider:
      friction: 0.2
      shape:
        type: compound
        parts:
          - {shape: {type: box, size: [2, 2, 1.2]}, position: [0, 1, -0.4]}
          - {shape: {type: box, size: [2, 1.75, 0.3]}, position: [0, 0.875, 0.35]}
          - {shape: {type: box, size: [2, 1.5, 0.3]}, position: [0, 0.75, 0.65]}
          - {shape: {type: box, size: [2, 1.25, 0.3]}, position: [0, 0.625, 0.95]}
          - {shape: {type: box, size: [2, 1, 0.3]}, position: [0, 0.5, 1.25]}
          - {shape: {type: box, size: [2, 0.75, 0.3]}, position: [0, 0.375, 1.55]}
          - {shape: {type: box, size: [2, 0.5, 0.3]}, position: [0, 0.25, 1.85]}
          - {shape: {type: box, size: [2, 0.25, 0.3]}, position: [0, 0.125, 2.15]}

  - Camera: {fov_deg: 45}
    OrbitCamera: {target: [0, 1.5, 1.6], distance: 7.5, yaw_deg: 50, pitch_deg: 15}
