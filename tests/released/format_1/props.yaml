format: 1
prefabs:
  crate:
    RigidBody: {mass: 20}
    Collider: &wood {shape: {type: box, size: [1, 0.5, 0.8]}, friction: 0.6, restitution: 0.1}
    Mesh: {color: "#b5803c", texture: block.png, uv_scale: 2}
  lamp:
    prefab: crate
    Collider: {<<: *wood, rolling_resistance: 0.02}
    children:
      - name: flame
        Transform: {position: [0, 1, 0], scale: 0.5}
        Light: {kind: point, color: orange, intensity: 2, range: 6}
        ParticleEmitter: {rate: 12, lifetime: 0.7, color: gold, end_color: "#ff000000", image: block.png}
        Sound: {path: blip.ogg, volume: 0.4, loop: true, pitch: 1.5, range: 9}
