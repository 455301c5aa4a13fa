find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_executable(tussock_drive collision_report.cpp drive.cpp main.cpp planner.cpp visualization.cpp)
target_link_libraries(tussock_drive PRIVATE tussock::tussock tussock_io tussock_sim CLI11::CLI11 Threads::Threads)

if(TUSSOCK_TESTS)
  add_test(NAME Drive.FinishesCourse COMMAND tussock_drive --seed 1005 --threads 1 --picture drive.png)
  set_tests_properties(Drive.FinishesCourse PROPERTIES PASS_REGULAR_EXPRESSION "finished 1, stuck 0, collisions 0")
  add_test(NAME Drive.FinishesDisturbedCourse COMMAND tussock_drive --seed 2 --jobs 2 --pose-noise --dropout --person)
  set_tests_properties(Drive.FinishesDisturbedCourse PROPERTIES
    PASS_REGULAR_EXPRESSION "scans. nearest person.*finished 1, stuck 0, collisions 0")
endif()
