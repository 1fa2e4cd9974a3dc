# Prefabs for the tumbling scene.
format: 1
prefabs:
  block:
    RigidBody: {}
    Collider: {shape: {type: box, size: 1}, density: 400, friction: 0.6}
    Mesh: {color: "#e8c9a0", texture: block.png}
  die:
    RigidBody: {angular_velocity: [2, 1, 3]}
    Transform: {rotation_deg: [30, 20, 40]}
    Collider: {shape: {type: box, size: 0.7}, density: 400}
    Mesh: {texture: block.png}
  marble:
    RigidBody: {}
    Collider: {shape: {type: sphere, radius: 0.4}, density: 400, restitution: 0.35, rolling_resistance: 0.06}
    Mesh: {}
  bean:
    RigidBody: {angular_velocity: [-3, 0, 2]}
    Transform: {rotation_deg: [50, 0, 30]}
    Collider: {shape: {type: capsule, radius: 0.27, height: 1.1}, density: 400, rolling_resistance: 0.06}
    Mesh: {}
  cannonball:
    RigidBody: {}
    Collider: {shape: {type: sphere, radius: 0.7}, density: 3000, restitution: 0.2, rolling_resistance: 0.08}
    Mesh: {color: "#5b6478"}
  stone:
    Mesh: {color: "#8e99a8"}
