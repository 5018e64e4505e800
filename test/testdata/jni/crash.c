int Java_NativeCrash_crash(void) { return *(volatile int *) 8; }
