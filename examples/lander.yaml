format: 1
settings: {gravity: [0, -3, 0]}
entities:
  - name: ground
    Collider: {shape: {type: plane}}
    Mesh: {color: "#b9b4a8"}
  - name: pad
    Transform: {position: [6, 1, 0]}
    Collider: {shape: {type: box, size: [4, 2, 4]}}
    Mesh: {color: "#35b779"}
  - name: lander
    Transform: {position: [-6, 8, 0]}
    RigidBody: {mass: 50, lock_rotation: true}
    Collider: {shape: {type: capsule, radius: 0.6, height: 2}}
    Mesh: {color: "#e5484d"}
    Thruster: {force: 300}
  - Camera: {}
    OrbitCamera: {target: [0, 4, 0], distance: 18, yaw_deg: 0, pitch_deg: 12}
