# What both levels share.
format: 1

input:
  menu: [escape, pad_start]

prefabs:
  stone:
    RigidBody: {mass: 5, angular_damping: 1}
    Collider: {shape: {type: circle, radius: 0.35}, restitution: 0.2}
    Sprite: {image: art/stone.png, size: 0.72}
    ParticleEmitter: {rate: 30, speed: 0, lifetime: 0.5, size: 0.2, end_size: 0, color: "#ffffff90"}
    Timer: {seconds: 7, delete: true}
  post:
    RigidBody: {mass: 1.5}
    Collider: {shape: {type: rect, size: [0.35, 2]}}
    Sprite: {image: art/post.png, size: [0.35, 2]}
  beam:
    prefab: post
    Collider: {shape: {type: rect, size: [2.4, 0.35]}}
    Sprite: {image: art/beam.png, size: [2.4, 0.35]}
  imp:
    Imp: {}
    RigidBody: {mass: 1, angular_damping: 3}
    Collider: {shape: {type: circle, radius: 0.42}}
    Sprite: {image: art/imp.png, size: 1.05}
  puff:
    ParticleEmitter: {burst: 40, spread_deg: 180, speed: 7, variation: 0.8, drag: 4, lifetime: 0.8, size: 0.45, end_size: 0.1, color: "#c79bff", delete: true}
    Sound: {path: art/pop.wav}

entities:
  - Camera: {ortho_height: 14}
    Transform: {position: [0, 5.5, 10]}
  - Sky: {zenith: "#4d9be8", horizon: "#bfe3f7", ground: "#e6f4e0"}
  - name: hills
    Transform: {position: [0, 2.5]}
    Sprite: {image: art/hills.png, size: [36, 5], order: -2}
  - name: ground
    Collider: {shape: {type: plane}, friction: 0.8}
    Mesh: {color: "#5c9a44"}
  - name: sling
    Transform: {position: [-8, 2.4]}
    Sprite: {image: art/sling.png, size: [1.1, 2.6], pivot: [0.5, 0.92], order: -1}
  - name: pouch
    Sprite: {image: art/stone.png, size: 0.72}
