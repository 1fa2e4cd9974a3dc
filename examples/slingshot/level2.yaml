format: 1
include: [meadow.yaml]
entities:
  - {prefab: post, Transform: {position: [3.05, 1]}, grid: {count: [2, 2, 1], spacing: [1.9, 2.35, 0]}}
  - {prefab: beam, Transform: {position: [4, 2.175]}, grid: {count: [1, 2, 1], spacing: [0, 2.35, 0]}}
  - {prefab: post, Transform: {position: [7.05, 1]}, grid: {count: [2, 3, 1], spacing: [1.9, 2.35, 0]}}
  - {prefab: beam, Transform: {position: [8, 2.175]}, grid: {count: [1, 3, 1], spacing: [0, 2.35, 0]}}
  - {prefab: imp, Transform: {position: [4, 5.12]}}
  - {prefab: imp, Transform: {position: [8, 2.77]}}
  - {prefab: imp, Transform: {position: [8, 7.47]}}
