format: 1

prefabs:
  person:
    Character: {}
    children:
      - {name: shirt, BoneAttachment: {bone: chest}, Model: {path: art/shirt.glb}}
      - {name: skirt, BoneAttachment: {bone: hips}, Model: {path: art/skirt.glb}}
      - {name: hat, BoneAttachment: {bone: head}, Model: {path: art/cap.glb}}
  villager:
    prefab: person
    Interactable: {}
    OverheadIndicator: {offset: [0, 2.35, 0]}
    Dialog: {script: village.yarn}

entities:
  - name: hero
    prefab: person
    Transform: {position: [0.3, 0, 14]}
    ThirdPersonController: {speed: 2.2, run_speed: 5}
    Player: {}
    children:
      - {name: shirt, Model: {color: "#3f7fd6"}}
      - {name: skirt, Model: {color: "#3568b0"}}
      - {name: hat, Model: {path: art/cap.glb, color: "#e5484d"}}
  - name: maren
    prefab: villager
    Transform: {position: [-2.4, 0, 8], rotation_deg: [0, 205, 0]}
    Npc: {name: Maren}
    NpcRole: {role: quest_giver}
    Dialog: {node: Hint}
    children:
      - {name: shirt, Model: {color: "#a65fc7"}}
      - {name: skirt, Model: {color: "#7d449b"}}
      - {name: hat, Model: {path: art/straw_hat.glb}}
  - name: tobin
    prefab: villager
    Transform: {position: [4.3, 0, 0.4], rotation_deg: [0, 150, 0]}
    Npc: {name: Tobin}
    NpcRole: {role: merchant}
    Dialog: {node: Tobin}
    children:
      - {name: shirt, Model: {color: "#f2a73b"}}
      - {name: skirt, Model: {color: "#8a5a2c"}}
      - {name: hat, Model: {path: art/cap.glb, color: "#4f9a58"}}
  - name: ivy
    prefab: villager
    Transform: {position: [-5, 0, 3], rotation_deg: [0, 120, 0]}
    Npc: {name: Ivy}
    Dialog: {node: Ivy}
    NavAgent: {}
    Rounds: {stops: [[3.5, 0, 9.5], [9.5, 0, 9.3], [-2, 0, 1.5], [-9, 0, 8.6], [-12, 2.2, 19.6]]}
    children:
      - {name: shirt, Model: {color: "#f07a9a"}}
      - {name: skirt, Model: {color: "#fff3e0"}}
      - {name: hat, Model: {path: art/straw_hat.glb}}
  - name: osric
    prefab: villager
    Transform: {position: [1, 0, -7], rotation_deg: [0, 180, 0]}
    Npc: {name: Osric}
    Dialog: {node: Osric}
    NavAgent: {speed: 1.2}
    Rounds: {stops: [[-3.5, 2.4, -19.2], [-2, 0, 0], [-9.5, 0, 0.3]], rest: 5}
    children:
      - {name: shirt, Model: {color: "#5aa86a"}}
      - {name: skirt, Model: {color: "#6b5138"}}
      - {name: hat, Model: {path: art/cap.glb, color: "#f3e2b8"}}
  - name: pip
    prefab: villager
    Transform: {position: [5, 0, 12], rotation_deg: [0, 60, 0]}
    Npc: {name: Pip}
    Character: {height: 1.25}
    OverheadIndicator: {offset: [0, 1.75, 0]}
    Dialog: {node: Pip}
    NavAgent: {speed: 2.6}
    Rounds: {stops: [[3, 0, 3], [-1.5, 0, -6], [-5, 0, 11], [6, 0, 12]], rest: 2}
    children:
      - {name: shirt, Transform: {scale: 0.7}, Model: {color: "#ffd84d"}}
      - {name: skirt, Transform: {scale: 0.7}, Model: {color: "#4a90d9"}}
      - {name: hat, Transform: {scale: 0.7}, Model: {path: art/cap.glb, color: "#4a90d9"}}
  - name: guard
    prefab: villager
    Transform: {position: [6, 2.4, -52], rotation_deg: [0, 180, 0]}
    Npc: {name: Grimble}
    NpcRole: {role: danger}
    Dialog: {node: Guard}
    NavAgent: {speed: 1.3}
    Rounds: {stops: [[9.5, 2.4, -50], [-1, 2.4, -54], [2.5, 2.4, -46]], rest: 2}
    Watchman: {}
    children:
      - {name: shirt, Model: {color: "#b8322f"}}
      - {name: skirt, Model: {color: "#34373f"}}
      - {name: hat, Model: {path: art/helmet.glb}}
