# Cans to hit with rays, a gong on a hinge, and a bullet that must not pass a sliding sheet of 2 cm.
# examples/shooting_range.py adds the gun.
format: 1
include: [yard.yaml]

entities:
  - name: bench
    prefab: wood
    Transform: {position: [-1.5, 0.45, -6]}
    Collider: {shape: {type: box, size: [2.6, 0.9, 0.5]}}

  - name: can
    Transform: {position: [-2.5, 1.05, -6]}
    RigidBody: {mass: 0.4}
    Collider: {shape: {type: cylinder, radius: 0.1, height: 0.3}, rolling_resistance: 0.05}
    Mesh: {color: "#e5484d"}
    grid: {count: [5, 2, 1], spacing: [0.5, 0.3, 0]}

  - name: gong
    Transform: {position: [0.9, 1.6, -6], rotation_deg: [90, 0, 0]}
    RigidBody: {mass: 3, angular_damping: 1}
    Collider: {shape: {type: cylinder, radius: 0.4, height: 0.04}}
    Mesh: {color: gold}
  - name: gong hinge
    Joint: {kind: {type: hinge, axis: [1, 0, 0]}, body_a: gong, anchor_a: [0, 0, -0.42], anchor_b: [0.9, 2.02, -6], break_force: 2000}
  - name: gallows
    prefab: stone
    Transform: {position: [0.9, 0, -6]}
    Collider:
      shape:
        type: compound
        parts:
          - {shape: {type: box, size: [1.3, 0.06, 0.06]}, position: [0, 2.07, 0]}
          - {shape: {type: cylinder, radius: 0.04, height: 2.1}, position: [-0.62, 1.05, 0]}
          - {shape: {type: cylinder, radius: 0.04, height: 2.1}, position: [0.62, 1.05, 0]}

  - name: sheet
    Transform: {position: [2.6, 0.8, -6]}
    RigidBody: {mass: 30}
    Collider: {shape: {type: box, size: [1, 1.4, 0.02]}}
    Mesh: {color: "#3e8fe0"}
  - name: rail
    Joint: {kind: {type: prismatic, axis: [1, 0, 0], limits: [0, 1], motor_speed: 0.3, max_motor_force: 200}, body_a: sheet, anchor_b: [2.6, 0.8, -6]}

  - name: bullet
    Transform: {position: [2.6, 1, 20]}
    RigidBody: {velocity: [0, 0, -300], mass: 0.02, ccd: true}
    Collider: {shape: {type: sphere, radius: 0.025}, rolling_resistance: 0.1}
    Mesh: {color: black}

  - name: camera
    Camera: {fov_deg: 40}
    Transform: {position: [0.5, 1.7, 1], rotation_deg: [-5, 0, 0]}
