# Two characters that differ in one thing: the green one has a foot lock, and the red one has none.
# examples/footprints.py walks them and draws their prints.
format: 1

entities:
  - name: ground
    Collider: {shape: {type: plane}}
    Mesh: {color: "#e9e2d0", texture: tiles.png, uv_scale: 0.5}

  - name: locked
    Transform: {position: [-2.6, 0, 0.7], rotation_deg: [0, -90, 0]}
    Character: {}
    Model: {color: "#9fe8b4"}

  - name: free
    Transform: {position: [-2.6, 0, -0.7], rotation_deg: [0, -90, 0]}
    Character: {foot_lock: null}
    Model: {color: "#ffa8a0"}

  - Transform: {rotation_deg: [-52, -58, 0]}
    Light: {kind: sun}

  - Camera: {fov_deg: 35}
    OrbitCamera: {target: [0, 0.55, 0], distance: 6.6, yaw_deg: 0, pitch_deg: 33}
