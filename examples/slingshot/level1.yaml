format: 1
include: [meadow.yaml]
entities:
  - {prefab: post, Transform: {position: [5.05, 1]}, grid: {count: [2, 2, 1], spacing: [1.9, 2.35, 0]}}
  - {prefab: beam, Transform: {position: [6, 2.175]}, grid: {count: [1, 2, 1], spacing: [0, 2.35, 0]}}
  - {prefab: imp, Transform: {position: [6, 2.77]}}
  - {prefab: imp, Transform: {position: [6, 5.12]}}
