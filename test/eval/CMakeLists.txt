tussock_add_test(eval_test
  SOURCES beam_decimation_test.cpp confusion_matrix_test.cpp map_evaluator_test.cpp obstacle_score_test.cpp
          range_noise_test.cpp result_difference_test.cpp task_runner_test.cpp
  LIBRARIES tussock_eval tussock_sim)
