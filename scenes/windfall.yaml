# A whole quest without Python: take it from the smith, find three apples, and hand them in.
format: 1
include: [yard.yaml]

quests:
  apples: {title: Windfall, giver: smith, objectives: {apple: 3}}

prefabs:
  person: {Character: {}, Interactable: {}}
  apple:
    Collider: {shape: {type: sphere, radius: 0.5}, is_trigger: true}
    Mesh: {shape: {type: sphere, radius: 0.13}, color: "#e5484d"}
    QuestObjective: {quest: apples, objective: apple, collect: true}

entities:
  - {name: hero, Transform: {position: [0, 0, 3]}, Character: {}, ThirdPersonController: {}, Player: {}}
  - name: smith
    prefab: person
    Transform: {position: [0, 0, -1], rotation_deg: [0, 180, 0]}
    Model: {color: "#e8a06a"}
    Npc: {name: Smith}
    Dialog: {script: windfall.yarn}
  - name: pedlar
    prefab: person
    Transform: {position: [-3, 0, -1], rotation_deg: [0, 210, 0]}
    Model: {color: "#8fd0a0"}
    Npc: {name: Pedlar}
    NpcRole: {role: merchant}
    Dialog: {script: windfall.yarn, node: Pedlar}
  - name: chest
    Transform: {position: [3, 0.3, -1]}
    Collider: {shape: {type: box, size: [0.9, 0.6, 0.6]}}
    Mesh: {color: "#9a5a28"}
    Chest: {}
    QuestObjective: {quest: apples, objective: apple}
  - {prefab: apple, Transform: {position: [3, 0.13, 2]}}
  - {prefab: apple, Transform: {position: [-3, 0.13, 3]}}
