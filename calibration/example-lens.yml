%YAML:1.0
---
tabletop_ar_format: 1
image_width: 1920
image_height: 1080
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 1.371022086472e+03, 0.000000000000e+00, 9.606884309146e+02, 0.000000000000e+00, 1.371022086472e+03, 5.324438453369e+02, 0.000000000000e+00, 0.000000000000e+00, 1.000000000000e+00 ]
distortion_coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data: [ -6.000000000000e-02, 2.000000000000e-02, 0.000000000000e+00, 0.000000000000e+00, 0.000000000000e+00 ]
