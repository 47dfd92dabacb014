/**
 * Renders {@code profile.out} in the text layout of JDK 8's hprof. This runs in every profiled JVM,
 * so it avoids formatters, the default locale and the default time zone.
 */
package io.taskprof.report.hprof;
