package io.taskprof.spark;

import io.taskprof.agent.support.AgentLog;
import org.apache.spark.rpc.RpcAddress;
import org.apache.spark.rpc.RpcEndpointRef;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.rpc.ThreadSafeRpcEndpoint;
import scala.PartialFunction;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Receives one-way messages, in order, over Spark's own RPC. The plugin API's channel is
 * unsuitable: it is absent without the plugin, and the driver cannot call an executor through it.
 *
 * <p>Messages contain no taskprof class, which Spark's RPC threads may be unable to load.
 */
final class ProfilerRpcEndpoint implements ThreadSafeRpcEndpoint {
  static final String NAME = "taskprof";

  /** Runs on one of Spark's RPC threads. */
  interface MessageHandler {
    void handleMessage(Object message) throws Exception;
  }

  private final RpcEnv rpc;
  private final MessageHandler handler;

  private ProfilerRpcEndpoint(RpcEnv rpc, MessageHandler handler) {
    this.rpc = rpc;
    this.handler = handler;
  }

  /** Returns the endpoint's reference, which may itself be sent in a message. */
  static RpcEndpointRef register(RpcEnv rpc, MessageHandler handler) {
    return rpc.setupEndpoint(NAME, new ProfilerRpcEndpoint(rpc, handler));
  }

  @Override
  public PartialFunction<Object, BoxedUnit> receive() {
    return new AbstractPartialFunction<Object, BoxedUnit>() {
      @Override
      public boolean isDefinedAt(Object message) {
        return true;
      }

      @Override
      public BoxedUnit apply(Object message) {
        try {
          handler.handleMessage(message);
        } catch (Throwable e) {
          onError(e);
        }
        return BoxedUnit.UNIT;
      }
    };
  }

  @Override
  public void onError(Throwable error) {
    AgentLog.logError("passing profiles to the driver", error);
  }

  @Override
  public RpcEnv rpcEnv() {
    return rpc;
  }

  // Scala 2.11 has no default methods, and Spark calls the following on every endpoint.

  @Override
  public void onStart() {}

  @Override
  public void onStop() {}

  @Override
  public void onConnected(RpcAddress address) {}

  @Override
  public void onDisconnected(RpcAddress address) {}

  @Override
  public void onNetworkError(Throwable error, RpcAddress address) {}
}
