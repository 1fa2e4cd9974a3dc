format: 1

input:
  fire: [mouse_left, pad_right_trigger]
  restart: [r, pad_back]

prefabs:
  wall:
    Collider: {shape: {type: box}}
    Mesh: {color: "#dcd6c8"}
  crate:
    Crate: {}
    RigidBody: {mass: 12}
    Collider: {shape: {type: box, size: 0.7}}
    Mesh: {color: "#c8935a"}
  target:
    Target: {}
    Collider: {shape: {type: sphere, radius: 0.35}}
    Mesh: {color: "#e5484d", emissive: "#701010"}
  sparks:
    ParticleEmitter: {burst: 16, spread_deg: 180, lifetime: 0.35, size: 0.05, color: orange, delete: true}
  shards:
    ParticleEmitter: {burst: 70, spread_deg: 180, speed: 5, gravity: [0, -9, 0], color: "#e5484d", delete: true}
    Sound: {path: pop.wav}

entities:
  - name: player
    Transform: {position: [0, 0, 5]}
    FirstPersonController: {}
  - name: floor
    Collider: {shape: {type: plane}}
    Mesh: {color: "#8d99a6"}
  - {prefab: wall, Transform: {position: [-6, 1.75, -4], scale: [0.4, 3.5, 22]}}
  - {prefab: wall, Transform: {position: [6, 1.75, -4], scale: [0.4, 3.5, 22]}}
  - {prefab: wall, Transform: {position: [0, 1.75, 7], scale: [12.4, 3.5, 0.4]}}
  - {prefab: wall, Transform: {position: [0, 1.75, -15], scale: [12.4, 3.5, 0.4]}}
  - {prefab: wall, Transform: {position: [-3.5, 1.75, -3], scale: [5, 3.5, 0.4]}}
  - {prefab: wall, Transform: {position: [3.5, 1.75, -3], scale: [5, 3.5, 0.4]}}
  - {prefab: wall, Transform: {position: [0, 3, -3], scale: [2, 1, 0.4]}}

  - name: door
    Transform: {position: [0, 1.25, -3]}
    RigidBody: {kinematic: true}
    Collider: {shape: {type: box, size: [2, 2.5, 0.2]}}
    Mesh: {color: "#3b76f0"}
  - name: plate
    Transform: {position: [3, 0, 0]}
    Collider: {shape: {type: box, size: [1.5, 0.3, 1.5]}, is_trigger: true}
    Mesh: {shape: {type: box, size: [1.5, 0.06, 1.5]}, color: "#555555", emissive: "#8a2020"}
    Plate: {door: door, shut: [0, 1.25, -3], open: [-1.95, 1.25, -3]}
  - name: crate
    prefab: crate
    Transform: {position: [-3, 0.35, 0]}
    grid: {count: [2, 1, 1], spacing: [-1.2, 0, 0]}

  - {name: left, prefab: target, Transform: {position: [-4, 2.4, -13]}}
  - {name: right, prefab: target, Transform: {position: [4.5, 0.9, -6]}}
  - name: mover
    prefab: target
    Target: {points: 300}
    Transform: {position: [-2, 1.6, -14]}
    RigidBody: {kinematic: true}
    Tween: {field: position, to: [4, 1.6, -14], seconds: 2.5, repeat: yoyo}
