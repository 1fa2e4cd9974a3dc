# What `gambol sandbox --demo` opens: marbles on ramps, a seesaw, a wrecking ball and a pyramid.
format: 1

prefabs:
  brick:
    RigidBody: {}
    Collider: {shape: {type: rect, size: 0.8}, density: 8, friction: 0.6}
  marble:
    RigidBody: {}
    Collider: {shape: {type: circle, radius: 0.24}, density: 12, restitution: 0.45, rolling_resistance: 0.02}
  ramp:
    Collider: {shape: {type: rect, size: [4.2, 0.2]}}
    Mesh: {color: "#566079"}

entities:
  - name: sandbox floor                  # the sandbox puts its own in its place
    Collider: {shape: {type: plane}}
    Mesh: {color: "#151923"}

  - prefab: brick
    Transform: {position: [2.85, 0.4]}
    Mesh: {color: "#a97bff"}
    grid: {count: [6, 1, 1], spacing: [0.82, 0, 0]}
  - prefab: brick
    Transform: {position: [3.26, 1.2]}
    Mesh: {color: "#4f8dff"}
    grid: {count: [5, 1, 1], spacing: [0.82, 0, 0]}
  - prefab: brick
    Transform: {position: [3.67, 2]}
    Mesh: {color: "#35c6d4"}
    grid: {count: [4, 1, 1], spacing: [0.82, 0, 0]}
  - prefab: brick
    Transform: {position: [4.08, 2.8]}
    Mesh: {color: "#4cc97c"}
    grid: {count: [3, 1, 1], spacing: [0.82, 0, 0]}
  - prefab: brick
    Transform: {position: [4.49, 3.6]}
    Mesh: {color: "#ffd04a"}
    grid: {count: [2, 1, 1], spacing: [0.82, 0, 0]}
  - prefab: brick
    Transform: {position: [4.9, 4.4]}
    Mesh: {color: "#ff9543"}
    grid: {count: [1, 1, 1], spacing: [0.82, 0, 0]}

  - name: wrecking ball
    Transform: {position: [0.9, 3.4]}
    RigidBody: {angular_damping: 1}
    Collider: {shape: {type: circle, radius: 0.7}, density: 40}
    Mesh: {color: "#f2555a"}
  - name: rope
    Joint: {kind: {type: distance, max_length: 5.9}, body_a: wrecking ball, anchor_a: [0, 0.7], anchor_b: [0.9, 10]}
    Mesh: {shape: {type: rect, size: 0.05}, color: "#8b95ab"}
  - Transform: {position: [0.9, 10]}
    Mesh: {shape: {type: circle, radius: 0.14}, color: "#8b95ab"}

  - prefab: ramp
    Transform: {position: [-5.7, 7.9], rotation_deg: -13}
  - prefab: ramp
    Transform: {position: [-3.3, 5.6], rotation_deg: 13}
  - prefab: ramp
    Transform: {position: [-1.28, 6.55], rotation_deg: 90}
    Collider: {shape: {type: rect, size: [1.2, 0.2]}}
  - prefab: marble
    Transform: {position: [-7.4, 9]}
    Mesh: {color: "#ffd04a"}
    grid: {count: [5, 1, 1], spacing: [0.55, 0, 0]}
  - prefab: marble
    Transform: {position: [-7.2, 9.7]}
    Mesh: {color: "#35c6d4"}
    grid: {count: [4, 2, 1], spacing: [0.55, 0.6, 0]}

  - name: seesaw
    Transform: {position: [-4.2, 0.95]}
    RigidBody: {}
    Collider: {shape: {type: rect, size: [5, 0.22]}, density: 10, friction: 0.8}
    Mesh: {color: "#ff9543"}
  - name: pivot
    Joint: {kind: {type: hinge, axis: [0, 0, 1]}, body_a: seesaw, anchor_b: [-4.2, 0.95]}
  - Transform: {position: [-4.2, 0.475, -1]}
    Mesh: {shape: {type: rect, size: [0.3, 0.95]}, color: "#343c4f"}
  - prefab: brick
    Transform: {position: [-2.3, 1.36]}
    Collider: {shape: {type: rect, size: 0.6}}
    Mesh: {color: "#b9c2d3"}
