# Every section, built-in component, shape and kind of joint of format 1.
format: 1
include: [props.yaml]
settings: {gravity: [0, -9, 0]}
input:
  whistle: [q, mouse_right, pad_y]
quests:
  apples: {title: Windfall, giver: smith, objectives: {apple: 3}, description: Find three.}
  pie: {title: Pie, giver: smith, receiver: guard, requires: [apples], objectives: {oven: 1}}
entities:
  - {name: ground, Collider: {shape: {type: plane}}, Mesh: {color: green}}
  - {name: sky, Sky: {zenith: navy, ambient: 0.8, haze: 0.01}, Persistent: {}}
  - {name: sun, Transform: {rotation_deg: [-50, 20, 0]}, Light: {kind: sun, shadows: false}}
  - {name: orbit, Camera: {ortho_height: 12, active: false}, OrbitCamera: {target: [0, 1, 0], distance: 7}}
  - {name: eye, Camera: {fov_deg: 50}, FollowCamera: {target: hero, distance: 4, yaw_deg: 0}}

  - name: hero
    Transform: {position: [0, 0, 4]}
    Character: {height: 1.7}
    ThirdPersonController: {speed: 2, capture_mouse: false}
    Player: {}
    Knapsack: {things: [{name: Schlüssel, weight: 0.25}], friend: smith, temper: cross}
    children:
      - {name: hat, BoneAttachment: {bone: head, position: [0, 0.2, 0]}, Mesh: {shape: {type: sphere, radius: 0.1}}}
  - name: smith
    Transform: {position: [0, 0, -2], rotation_deg: [0, 180, 0]}
    Character: {}
    Model: {color: "#e8a06a"}
    Interactable: {range: 3, priority: 2}
    Npc: {name: Smith}
    NpcRole: {role: quest_giver}
    Dialog: {script: smith.yarn}
  - name: guard
    Transform: {position: [-4, 0, -2]}
    CharacterController: {radius: 0.35, step_height: 0.2, mass: 90}
    Model: {}
    Animator: {}
    IKManager: {weight: 0.9}
    FootLock: {mode: velocity, max_lock_distance: 0.2}
    FootIK: {speed_blend_end: 3}
    NavAgent: {target: [-4, 0, 6], speed: 1}
    OverheadIndicator: {offset: [0, 2.2, 0]}
    OverheadIndicatorAnimation: {bob_height: 0.1, period: 2}
    IndicatorCommand: {type: danger, seconds: 60}
  - name: ghost
    Transform: {position: [9, 0, 9]}
    CharacterController: {}
    FirstPersonController: {enabled: false, run_speed: 7}
  - name: chest
    Transform: {position: [3, 0, -2]}
    Model: {path: chest.glb, collider: true}
    Chest: {}
    QuestObjective: {quest: apples, objective: apple, by: 2}
  - name: bell
    Timer: {seconds: 0.5, event: bell, repeat: true}
    Tween: {field: position, to: [0, 6, 0], seconds: 8, easing: linear}
    Glow: {power: 0.75, label: "ding: dong"}

  - {name: wall, prefab: crate, Transform: {position: [6, 0.25, 0]}, grid: {count: [2, 2, 1], spacing: [1.1, 0.5, 1]}}
  - {name: lantern, prefab: lamp, RigidBody: {mass: 2, linear_damping: 0.1}, Transform: {position: [6, 0.25, 4]}}
  - name: zone
    Transform: {position: [6, 0.5, 0]}
    Collider: {shape: {type: sphere, radius: 2}, is_trigger: true, collision_layer: 0x80000000, collision_mask: 0xFF}
  - name: ramp
    Transform: {position: [-9, 0, -9]}
    Collider: {shape: {type: triangle_mesh, vertices: [[0, 0, 0], [0, 0, 2], [2, 1, 0]], indices: [[0, 1, 2]]}}
  - name: rock
    Transform: {position: [-9, 9, 0]}
    RigidBody: {velocity: [1, 0, 0], angular_velocity: [0, 2, 0], gravity_scale: 0.5, ccd: true, can_sleep: false}
    Collider: {shape: {type: convex_hull, points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}, density: 2500}
  - name: dumbbell
    Transform: {position: [-9, 1, 4]}
    RigidBody: {inertia_tensor: [1, 2, 3]}
    Collider:
      shape:
        type: compound
        parts:
          - {shape: {type: cylinder, radius: 0.3, height: 0.2}, position: [0.4, 0, 0], rotation_deg: [0, 0, 90]}
          - {shape: {type: capsule, radius: 0.1, height: 0.8}}
  - {name: lift, Transform: {position: [12, 1, 0]}, RigidBody: {kinematic: true, velocity: [0, 0.1, 0]}, Collider: {shape: {type: box}}}
  - name: coin
    Transform: {position: [15, 2]}
    RigidBody: {lock_rotation: true}
    Collider: {shape: {type: circle, radius: 0.4}}
    Sprite: {image: block.png, size: [0.8, 0.8], flip_x: true, order: 3}
    SpriteAnimation: {columns: 2, rows: 2, fps: 5}
  - {name: slab, Transform: {position: [17, 0.5], rotation_deg: 10}, Collider: {shape: {type: rect, size: [1, 0.2]}}}

  - {name: link, prefab: crate, Transform: {position: [-15, 5, 0]}, grid: {count: [1, 1, 6], spacing: [1, 1, 3]}}
  - {name: rope, Joint: {kind: {type: distance, max_length: 2}, body_a: "link[0]", anchor_b: [-15, 6, 0], break_force: 90000}}
  - {name: spring, Joint: {kind: {type: spring, rest_length: 1, stiffness: 500, damping: 9}, body_a: "link[1]", anchor_b: [-15, 6, 3]}}
  - {name: socket, Joint: {kind: {type: ball_socket, swing_limit_deg: 40}, body_a: "link[2]", anchor_a: [0, 1, 0], anchor_b: [-15, 6, 6]}}
  - {name: hinge, Joint: {kind: {type: hinge, axis: [0, 1, 0], motor_speed_deg: 200, max_motor_torque: 900}, body_a: "link[3]", anchor_b: [-15, 5, 9]}}
  - {name: rail, Joint: {kind: {type: prismatic, axis: [0, 1, 0], limits: [-1, 0]}, body_a: "link[4]", anchor_b: [-15, 5, 12]}}
  - {name: weld, Joint: {kind: {type: weld}, body_a: "link[5]", body_b: "link[4]", anchor_b: [0, 0, 3], collide_connected: true}}
