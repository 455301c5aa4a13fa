foreach(stage IN ITEMS ground map obstacles terrain)
  add_subdirectory(${stage})
endforeach()
# test/core builds range_image/ together with the beam layout's tests, whose fixture it shares.
