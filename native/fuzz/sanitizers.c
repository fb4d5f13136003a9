/*
 * The sanitizers' options, built in because the programs get no environment from a test. Their stderr goes nowhere, so
 * reports go to the folder REPORTS. They are short-lived, and by design free little.
 */
#ifdef REPORTS
#define DESTINATION ":log_path=" REPORTS "/report"
#else
#define DESTINATION ""
#endif

const char *__asan_default_options(void) {
    return "detect_leaks=0:allocator_may_return_null=1:verify_asan_link_order=0" DESTINATION;
}

const char *__ubsan_default_options(void) {
    return "print_stacktrace=1" DESTINATION;
}
