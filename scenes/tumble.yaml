# `gambol play`: 2,016 toys pour over a dome, and 640 blocks wait to be knocked down.
format: 1
include: [toys.yaml]
entities:
  - name: camera
    Camera: {fov_deg: 45}
    OrbitCamera: {target: [0, 6.5, 0], distance: 42, yaw_deg: 14, pitch_deg: 16}
  - name: sun
    Light: {kind: sun}
    Transform: {rotation_deg: [-48, -40, 0]}
  - name: ground
    Collider: {shape: {type: plane}, friction: 0.7}
    Mesh: {color: "#a9bf9a", texture: tiles.png, uv_scale: 0.125}

  - name: dome
    prefab: stone
    Collider: {shape: {type: sphere, radius: 6}, friction: 0.1}
    Transform: {position: [0, 0.5, 0]}
  - name: paddle                       # stirs what has landed, so that nothing rests for long
    RigidBody: {kinematic: true, angular_velocity: [0, 0.35, 0]}
    Collider: {shape: {type: box, size: [24, 1.2, 0.8]}}
    Transform: {position: [0, 0.62, 0]}
    Mesh: {color: "#f4f1ea"}

  - {prefab: die, Mesh: {color: "#e5484d"}, Transform: {position: [-3.9, 8, -3.9]}, grid: &pour {count: [7, 8, 6], spacing: [1.3, 1.3, 1.5]}}
  - {prefab: marble, Mesh: {color: "#f5a524"}, Transform: {position: [-3.7, 18.6, -3.6]}, grid: *pour}
  - {prefab: bean, Mesh: {color: "#f7e05a"}, Transform: {position: [-4.1, 29.2, -3.8]}, grid: *pour}
  - {prefab: die, Mesh: {color: "#35b779"}, Transform: {position: [-3.8, 39.8, -3.7]}, grid: *pour}
  - {prefab: marble, Mesh: {color: "#3e8fe0"}, Transform: {position: [-4.0, 50.4, -3.9]}, grid: *pour}
  - {prefab: bean, Mesh: {color: "#9b6be0"}, Transform: {position: [-3.9, 61, -3.6]}, grid: *pour}

  - name: left tower
    prefab: block
    Transform: {position: [-24, 0.5, -6]}
    grid: &tower {count: [4, 10, 4], spacing: [1, 1, 1]}
  - name: right tower
    prefab: block
    Transform: {position: [17, 0.5, -16]}
    grid: *tower
  - name: wall
    prefab: block
    Mesh: {color: "#d98f6a"}
    Transform: {position: [-28, 0.5, -26]}
    grid: {count: [20, 8, 2], spacing: [1, 1, 1]}
