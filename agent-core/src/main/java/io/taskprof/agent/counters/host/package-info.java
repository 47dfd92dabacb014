/**
 * The settings and counters of the host and of the container's cgroup. All are readable without
 * root privileges, on Linux 2.6.32 and later.
 */
package io.taskprof.agent.counters.host;
