/**
 * Parses JFR's file format in place. The JDK's {@code RecordingFile} builds objects for every frame
 * of every stack in a chunk, which costs a Spark executor more heap and CPU time than the rest of
 * the agent. Corrupt input throws {@link io.taskprof.agent.jfr.parser.RecordingFormatException}.
 */
package io.taskprof.agent.jfr.parser;
