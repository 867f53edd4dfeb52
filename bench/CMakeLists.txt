add_executable(bench_measure measure.c)
add_executable(bench_scan scan.c)
