package io.taskprof.agent.jvm.patch;

import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * The replacements of {@link JdkPatches}. Each replaces one instruction, so a JDK without that
 * instruction is unchanged. Deferred work still happens when a recording of the task needs it.
 */
final class JdkClassPatcher extends ClassPatch {
  private static final String STRING = "Ljava/lang/String;";
  private static final String OBJECTS = "[Ljava/lang/Object;";
  private static final String LOCALE = "Ljava/util/Locale;";
  private static final String DATE_TIME = "Ljava/time/LocalDateTime;";
  private static final String FORMATTER = "java/time/format/DateTimeFormatter";
  private static final String PERMISSIONS = "[Ljava/security/Permission;";
  private static final String UNSAFE = "jdk/internal/misc/Unsafe";
  private static final String CONTAINER = "jdk/internal/platform/Container";
  private static final String METRICS = "Ljdk/internal/platform/Metrics;";
  private static final String FILE_PERMISSION = "java/io/FilePermission";
  private static final String ALL_PERMISSION = "java/security/AllPermission";

  private final String className;
  private boolean isTimerDeferred;

  JdkClassPatcher(String className) {
    this.className = className;
  }

  @Override
  protected MethodVisitor patchMethod(String methodName, MethodVisitor writer) {
    return new MethodPatcher(writer, methodName);
  }

  private final class MethodPatcher extends MethodVisitor {
    private final String methodName;

    MethodPatcher(MethodVisitor writer, String methodName) {
      super(Opcodes.ASM9, writer);
      this.methodName = methodName;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean onInterface) {
      if (name.equals("doPrivileged") && descriptor.contains(PERMISSIONS)) {
        dropPermissionsWithoutSecurityManager();
      }
      switch (methodName + " calls " + owner + "." + name + descriptor) {
        case "write calls java/util/TimeZone.getDefault()Ljava/util/TimeZone;":
          // The JDK sets this property when it initialises the default. An empty id means GMT.
          super.visitLdcInsn("user.timezone");
          super.visitLdcInsn("");
          invokeStatic("java/lang/System", "getProperty", "(" + STRING + STRING + ")" + STRING);
          invokeStatic(owner, "getTimeZone", "(" + STRING + ")Ljava/util/TimeZone;");
          break;
        case "createRepository calls java/time/LocalDateTime.now()" + DATE_TIME:
        case "timestamp calls java/time/LocalDateTime.now()" + DATE_TIME:
          super.visitFieldInsn(
              Opcodes.GETSTATIC, "java/time/ZoneOffset", "UTC", "Ljava/time/ZoneOffset;");
          invokeStatic(owner, name, "(Ljava/time/ZoneId;)" + DATE_TIME);
          break;
        case "<clinit> calls " + FORMATTER + ".ofPattern(" + STRING + ")L" + FORMATTER + ";":
          // DateTimeFormatter initialises the default FORMAT locale. Deferred to visitFieldInsn.
          super.visitInsn(Opcodes.POP);
          super.visitInsn(Opcodes.ACONST_NULL);
          break;
        case "createRepository calls "
            + FORMATTER
            + ".format(Ljava/time/temporal/TemporalAccessor;)"
            + STRING:
          // The formatter is null here, so the directory is named by the epoch time.
          super.visitInsn(Opcodes.POP2);
          invokeStatic("java/lang/System", "currentTimeMillis", "()J");
          invokeStatic("java/lang/Long", "toString", "(J)" + STRING);
          break;
        case "boxingDescriptor calls java/lang/String.format(" + STRING + OBJECTS + ")" + STRING:
          // JDK 8 would initialise the default FORMAT locale to link a method reference that boxes.
          super.visitFieldInsn(Opcodes.GETSTATIC, "java/util/Locale", "US", LOCALE);
          super.visitInsn(Opcodes.DUP_X2);
          super.visitInsn(Opcodes.POP);
          invokeStatic(owner, name, "(" + LOCALE + STRING + OBJECTS + ")" + STRING);
          break;
        case "enable calls java/lang/reflect/Field.setBoolean(Ljava/lang/Object;Z)V":
          setStaticFlagWithoutInitialising();
          break;
        case "addInstrumentation calls java/lang/Class.forName(" + STRING + ")Ljava/lang/Class;":
          // Loads the socket and channel classes without initialising them.
          super.visitInsn(Opcodes.ICONST_0);
          super.visitInsn(Opcodes.ACONST_NULL);
          invokeStatic(owner, name, "(" + STRING + "ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
          break;
        case "initializeContainerEvents calls " + CONTAINER + ".metrics()" + METRICS:
          // It reads the cgroup files through channels. Deferred to visitCode.
          super.visitInsn(Opcodes.ACONST_NULL);
          break;
        case "<clinit> calls jdk/jfr/events/DirectBufferStatisticsEvent.findPoolByName("
            + STRING
            + ")Ljdk/internal/misc/VM$BufferPool;":
          // It initialises FileChannelImpl. Deferred to visitFieldInsn.
          super.visitInsn(Opcodes.POP);
          super.visitInsn(Opcodes.ACONST_NULL);
          break;
        case "<init> calls jdk/jfr/internal/PlatformRecorder.createTimer()Ljava/util/Timer;":
          // A Timer consumes a default thread name, Thread-N. Deferred to visitFieldInsn.
          isTimerDeferred = true;
          super.visitInsn(Opcodes.ACONST_NULL);
          break;
        case "destroy calls java/util/Timer.cancel()V":
          if (isTimerDeferred) {
            super.visitInsn(Opcodes.POP);
          } else {
            super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
          }
          break;
        case "takeNap calls java/lang/InterruptedException.printStackTrace()V":
          // JDK 8 and 11 print this whenever the task interrupts JFR's periodic thread.
          super.visitInsn(Opcodes.POP);
          break;
        case "<clinit> calls " + FILE_PERMISSION + ".<init>(" + STRING + STRING + ")V":
          // A FilePermission loads the security properties. This one only limits the doPrivileged
          // in which the JDK loads its own MXBean providers.
          super.visitMethodInsn(opcode, ALL_PERMISSION, name, descriptor, false);
          break;
        default:
          super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
      }
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      boolean replaced = methodName.equals("<clinit>") && type.equals(FILE_PERMISSION);
      super.visitTypeInsn(opcode, replaced ? ALL_PERMISSION : type);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      if (methodName.startsWith("emitContainer")) {
        invokeStatic(CONTAINER, "metrics", "()" + METRICS);
        super.visitFieldInsn(Opcodes.PUTSTATIC, className, "containerMetrics", METRICS);
      }
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.GETSTATIC && name.equals("DIRECT_BUFFER_POOL")) {
        super.visitLdcInsn("direct");
        invokeStatic(owner, "findPoolByName", "(" + STRING + ")" + descriptor);
      } else if (opcode == Opcodes.GETSTATIC
          && name.equals("REPO_DATE_FORMAT")
          && !methodName.equals("createRepository")) {
        super.visitLdcInsn("yyyy_MM_dd_HH_mm_ss");
        invokeStatic(FORMATTER, "ofPattern", "(" + STRING + ")" + descriptor);
      } else if (isTimerDeferred && methodName.equals("getTimer") && name.equals("timer")) {
        super.visitInsn(Opcodes.POP);
        invokeStatic(owner, "createTimer", "()" + descriptor);
      } else {
        super.visitFieldInsn(opcode, owner, name, descriptor);
      }
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 3, maxLocals);
    }

    /**
     * A limited {@code doPrivileged} loads the security properties for each permission. Truncates
     * the array on top of the stack to length 0 if there is no security manager.
     */
    private void dropPermissionsWithoutSecurityManager() {
      super.visitInsn(Opcodes.DUP);
      super.visitInsn(Opcodes.ARRAYLENGTH);
      invokeStatic("java/lang/System", "getSecurityManager", "()Ljava/lang/SecurityManager;");
      invokeStatic("java/util/Objects", "nonNull", "(Ljava/lang/Object;)Z");
      super.visitInsn(Opcodes.IMUL);
      invokeStatic("java/util/Arrays", "copyOf", "([Ljava/lang/Object;I)[Ljava/lang/Object;");
      super.visitTypeInsn(Opcodes.CHECKCAST, PERMISSIONS);
    }

    /**
     * Replaces {@code field.setBoolean(null, true)}, which would initialise FileChannelImpl, with
     * {@code unsafe.putBoolean(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field),
     * true)}.
     */
    private void setStaticFlagWithoutInitialising() {
      super.visitInsn(Opcodes.POP2);
      insertUnsafeBelowTop();
      super.visitInsn(Opcodes.DUP2);
      invokeUnsafe("staticFieldBase", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;");
      super.visitInsn(Opcodes.SWAP);
      insertUnsafeBelowTop();
      invokeUnsafe("staticFieldOffset", "(Ljava/lang/reflect/Field;)J");
      super.visitInsn(Opcodes.ICONST_1);
      invokeUnsafe("putBoolean", "(Ljava/lang/Object;JZ)V");
    }

    private void insertUnsafeBelowTop() {
      invokeStatic(UNSAFE, "getUnsafe", "()L" + UNSAFE + ";");
      super.visitInsn(Opcodes.SWAP);
    }

    private void invokeUnsafe(String name, String descriptor) {
      super.visitMethodInsn(Opcodes.INVOKEVIRTUAL, UNSAFE, name, descriptor, false);
    }

    private void invokeStatic(String owner, String name, String descriptor) {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
    }
  }
}
