%YAML 1.2
---
image_width: 1920
image_height: 1080
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 1478.2703652619996, 0., 960.43005732990343, 0.,
       1478.2703652619996, 546.49329015837907, 0., 0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data: [ -0.040000000000000001, 0.012, 0., 0., 0. ]
