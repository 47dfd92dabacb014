/** Options, logging, threads and /proc access. This package imports no other agent package. */
package io.taskprof.agent.support;
