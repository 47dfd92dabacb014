package io.taskprof.report.model.fleet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.taskprof.report.format.TerminalText;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One saved response of the ResourceManager's {@code /ws/v1/cluster/nodes}. */
public final class ClusterNodesSnapshot {
  private static final long MAX_DOCUMENT_BYTES = 1L << 30;
  static final String DOWNLOAD_HINT =
      "; save it with: curl -L -H 'Accept: application/json' http://RESOURCEMANAGER:8088/ws/v1/cluster/nodes";

  /** The nodes in state RUNNING. */
  final List<NodeReport> nodes = new ArrayList<>();

  /** The number of unhealthy, lost or decommissioning nodes, which offer no capacity. */
  int inactiveNodeCount;

  private ClusterNodesSnapshot() {}

  /**
   * Reads all JSON documents of {@code in}, so that responses can be appended to one file. Nodes
   * may be at any depth, as in the output of {@code jq}. A repeated node id starts a new snapshot.
   *
   * @throws IOException with a message that is phrased to follow the file name
   */
  public static List<ClusterNodesSnapshot> readAll(InputStream in) throws IOException {
    List<ClusterNodesSnapshot> snapshots = new ArrayList<>();
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxDocumentLength(MAX_DOCUMENT_BYTES).build())
            .build();
    try (JsonParser json = factory.createParser(in)) {
      Set<String> nodeIds = new HashSet<>();
      while (json.nextToken() != null) {
        List<Map<String, String>> nodeFields = new ArrayList<>();
        collectNodes(json, new HashMap<>(), nodeFields);
        for (Map<String, String> fields : nodeFields) {
          String nodeId = fields.getOrDefault("id", fields.get("nodeHostName"));
          if (snapshots.isEmpty() || nodeIds.contains(nodeId)) {
            snapshots.add(new ClusterNodesSnapshot());
            nodeIds.clear();
          }
          nodeIds.add(nodeId);
          snapshots.get(snapshots.size() - 1).addNode(fields);
        }
      }
    } catch (JsonProcessingException e) {
      String location = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      String reason =
          TerminalText.truncate(String.valueOf(e.getOriginalMessage()).split("[:\\n]", -1)[0], 120);
      throw new IOException(
          "is not JSON, or is truncated (" + reason + location + ")" + DOWNLOAD_HINT, e);
    }
    snapshots.removeIf(snapshot -> snapshot.nodes.isEmpty());
    if (snapshots.isEmpty()) {
      throw new IOException("lists no running node" + DOWNLOAD_HINT);
    }
    return snapshots;
  }

  /**
   * Consumes one JSON value, and adds the scalar members of each node in it to {@code nodeFields}.
   * The members of a {@code resourceUtilization} object are added to {@code parentFields}.
   */
  private static void collectNodes(
      JsonParser json, Map<String, String> parentFields, List<Map<String, String>> nodeFields)
      throws IOException {
    if (json.currentToken() == JsonToken.START_ARRAY) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        collectNodes(json, parentFields, nodeFields);
      }
    } else if (json.currentToken() == JsonToken.START_OBJECT) {
      boolean isUtilization = "resourceUtilization".equals(json.currentName());
      Map<String, String> fields = isUtilization ? parentFields : new HashMap<>();
      while (json.nextToken() != JsonToken.END_OBJECT) {
        String name = json.currentName();
        JsonToken value = json.nextToken();
        if (value.isStructStart()) {
          collectNodes(json, fields, nodeFields);
        } else if (value != JsonToken.VALUE_NULL) {
          fields.put(name, json.getText().trim());
        }
      }
      if (fields.containsKey("usedMemoryMB")) {
        fields.putIfAbsent("nodeHostName", fields.getOrDefault("id", "").split(":", -1)[0]);
      }
      if (!isUtilization && fields.containsKey("nodeHostName")) {
        nodeFields.add(fields);
      }
    }
  }

  private void addNode(Map<String, String> fields) throws IOException {
    if (fields.getOrDefault("state", "RUNNING").equalsIgnoreCase("RUNNING")) {
      nodes.add(new NodeReport(fields));
    } else {
      inactiveNodeCount++;
    }
  }

  static Stream<NodeReport> streamNodes(List<ClusterNodesSnapshot> snapshots) {
    return snapshots.stream().flatMap(snapshot -> snapshot.nodes.stream());
  }

  /** Returns the sum of {@code toAmount} over the nodes, averaged over {@code snapshots}. */
  static double computeMean(
      List<ClusterNodesSnapshot> snapshots, ToDoubleFunction<NodeReport> toAmount) {
    return streamNodes(snapshots).mapToDouble(toAmount).sum() / snapshots.size();
  }
}
