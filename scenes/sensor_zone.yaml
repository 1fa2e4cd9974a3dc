# A trigger that notices only the layer of the hero. examples/sensor_zone.py walks it, and lights the lamp.
format: 1
include: [yard.yaml]

entities:
  - name: zone
    Transform: {position: [2.5, 1.6, 0]}
    Collider: {shape: {type: cylinder, radius: 1.3, height: 2}, is_trigger: true, collision_mask: 0b10}
    Mesh: {color: "#f7e05a40"}

  - name: hero
    Transform: {position: [-3, 0, 0], rotation_deg: [0, -90, 0]}
    CharacterController: {collision_layer: 0b11}
    Mesh: {color: "#3e8fe0"}
    children:
      - Transform: {position: [0, 1.5, -0.24]}
        Mesh: {shape: {type: box, size: [0.36, 0.12, 0.2]}, color: "#1c2433"}

  - {name: crate, prefab: crate, Transform: {position: [-1.5, 0.3, 1.5]}}

  - name: steps
    prefab: stone
    Transform: {position: [2.5, 0, 0]}
    Collider:
      shape:
        type: compound
        parts:
          - {shape: {type: cylinder, radius: 2.3, height: 0.2}, position: [0, 0.1, 0]}
          - {shape: {type: cylinder, radius: 1.9, height: 0.2}, position: [0, 0.3, 0]}
          - {shape: {type: cylinder, radius: 1.5, height: 0.2}, position: [0, 0.5, 0]}

  - name: lamp
    Transform: {position: [2.5, 3.1, 0]}
    Light: {kind: point, color: "#ffd070", intensity: 0, range: 6}
    Mesh: {shape: {type: sphere, radius: 0.2}, color: "#6b6450"}

  - Camera: {fov_deg: 45}
    OrbitCamera: {target: [0.5, 1.2, 0], distance: 9, pitch_deg: 20}
