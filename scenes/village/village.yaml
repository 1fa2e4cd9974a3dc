# The game that `gambol play` starts. North is -Z: the square, the stairs, the gate, the bridge, the mill.
format: 1
include: [land.yaml, buildings.yaml, bridge.yaml, people.yaml]

input:
  throw: [mouse_left, f, pad_right_trigger]
  menu: [escape, pad_start]
  save: [f5]
  load: [f9]

quests:
  bell:
    title: The Midsummer Bell
    giver: maren
    objectives: {crate: 6, key: 1, bridge: 1, bell: 1}
    nodes: {available: Offer, active: Hint, ready: Reward, done: Thanks}

prefabs:
  ball:
    ThrownBall: {}
    RigidBody: {mass: 3, ccd: true}
    Collider: {shape: {type: sphere, radius: 0.15}, restitution: 0.4, rolling_resistance: 0.15}
    Mesh: {color: "#e5484d"}
    Timer: {seconds: 8, delete: true}
  stars:
    ParticleEmitter: {burst: 30, spread_deg: 180, speed: 3, drag: 2, size: 0.14, color: gold, delete: true}
  splash:
    ParticleEmitter: {burst: 60, speed: 6, radius: 0.4, gravity: [0, -9.8, 0], size: 0.2, color: "#d9f1ff", delete: true}
    Sound: {path: art/splash.ogg, positional: false}
  fireworks:
    ParticleEmitter: {burst: 220, spread_deg: 180, speed: 9, drag: 1.6, gravity: [0, -3, 0], lifetime: 2, variation: 0.25, size: 0.22, end_size: 0.05, delete: true}
  crate:
    RigidBody: {mass: 25}
    Collider: {shape: {type: box}}
    Model: {path: art/crate.glb}
  skittle:
    prefab: crate
    Transform: {scale: 0.45}
    RigidBody: {mass: 1}
    Skittle: {standing_height: 0.9}
  barrel:
    RigidBody: {mass: 20}
    Collider: {shape: {type: cylinder, radius: 0.37, height: 0.9}, rolling_resistance: 0.05}
    Model: {path: art/barrel.glb}
  zone:
    Collider: {shape: {type: box}, is_trigger: true}

entities:
  - name: camera
    Camera: {fov_deg: 55}
    FollowCamera: {target: hero, distance: 5.2, height: 1.7, pitch_deg: 11, collision_mask: 1}

  - name: table
    Transform: {position: [8.5, 0.45, -10.5]}
    Collider: {shape: {type: box, size: [2, 0.9, 0.5]}}
    Mesh: {color: "#7c5535"}
  - {name: bottom row, prefab: skittle, Transform: {position: [8, 1.125, -10.5]}, grid: {count: [3, 1, 1], spacing: [0.5, 0, 0]}}
  - {name: middle row, prefab: skittle, Transform: {position: [8.25, 1.575, -10.5]}, grid: {count: [2, 1, 1], spacing: [0.5, 0, 0]}}
  - {name: top row, prefab: skittle, Transform: {position: [8.5, 2.025, -10.5]}}

  - {name: in the way, prefab: crate, Transform: {position: [-0.55, 2.9, -23.2]}, grid: {count: [2, 1, 1], spacing: [1.1, 0, -0.3]}}
  - {prefab: crate, Transform: {position: [-4.2, 0.5, -4.5], rotation_deg: [0, 20, 0]}}
  - {prefab: crate, Transform: {position: [-5.4, 0.5, -4], rotation_deg: [0, 5, 0]}}
  - {prefab: crate, Transform: {position: [-4.8, 1.4, -4.2], rotation_deg: [0, 35, 0], scale: 0.8}}
  - {prefab: barrel, Transform: {position: [9.3, 0.45, 4.6]}, grid: {count: [2, 1, 1], spacing: [0.8, 0, 0]}}
  - {prefab: barrel, Transform: {position: [-9.3, 0.45, 6.3]}}

  - name: chest
    Transform: {position: [4, 3.19, -59.3]}
    Collider: {shape: {type: box, size: [1, 0.5, 0.65]}}
    Model: {path: art/chest.glb}
    Chest: {}
    OverheadIndicator: {offset: [0, 1.1, 0]}
    QuestObjective: {quest: bell, objective: bell}
    children:
      - {name: lid, Transform: {position: [0, 0.25, -0.325]}, Model: {path: art/lid.glb}}
  - name: bell
    Transform: {position: [4, 2.95, -59.3]}
    Model: {path: art/bell.glb}

  - {prefab: zone, Landmark: {name: Bellwether}, Transform: {position: [0, 1, 5], scale: [26, 2, 28]}}
  - {prefab: zone, Landmark: {name: The Old Gate}, Transform: {position: [0, 3.5, -18.5], scale: [24, 2, 4]}}
  - name: far bank
    prefab: zone
    Transform: {position: [0, 4, -52], scale: [30, 4, 27]}
    Landmark: {name: Miller's Rise}
    QuestObjective: {quest: bell, objective: bridge}
  - {name: river, prefab: zone, RiverBed: {}, Transform: {position: [0, -3, -33], scale: [80, 2, 10]}}
  - {name: near bank, Transform: {position: [0, 2.4, -26]}}
