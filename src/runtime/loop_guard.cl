// Tells the host whether the driver has cut a loop short. Once it has, every later loop of that
// work-item ends after one pass, so a loop of two passes shows it as the work-item returns.
//
// Memory:  `report` holds the number 2, which the compiler must not know, and then a flag

void report_short_loops(volatile global int* report) {
    int passes = 0;
    while (passes < report[0]) {
        ++passes;
    }
    if (passes < 2) {
        report[1] = 1;
    }
}
