# The ground and the materials that the small physics scenes share.
format: 1

prefabs:
  stone:
    Mesh: {color: "#8e99a8"}
  wood:
    Mesh: {color: "#c8935a", texture: block.png}
  crate:
    prefab: wood
    RigidBody: {mass: 10}
    Collider: {shape: {type: box, size: 0.6}}
  rope:
    Mesh: {color: "#5a4632"}

entities:
  - name: ground
    Collider: {shape: {type: plane}, friction: 0.8}
    Mesh: {color: "#a9bf9a", texture: tiles.png, uv_scale: 0.25}
