package io.coppice.engine.expr;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import io.coppice.engine.function.CallSite;
import io.coppice.engine.types.Bytes;
import io.coppice.engine.vector.BytesVector;
import io.coppice.engine.vector.LongVector;
import io.coppice.engine.vector.Vector;
import io.coppice.engine.vector.VectorBuilder;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Writes the batch loop of a function as a class of its own, so that the compiler inlines the
/// function into it. For `static long twice(long n)` the loop is:
///
///     long[] n = ((LongVector) inputs[0]).values();
///     for (int row = 0; row < count; row++)
///         if (skipped == null || !skipped[row]) ((long[]) output)[row] = twice(n[row]);
final class LoopGenerator {
    private static final Map<Method, FunctionLoop> LOOPS = new ConcurrentHashMap<>();
    private static final ClassDesc VECTOR = describe(Vector.class);
    private static final ClassDesc BUILDER = describe(VectorBuilder.class);
    private static final ClassDesc LONGS = CD_long.arrayType();
    private static final int SITE = 1;
    private static final int INPUTS = 2;
    private static final int SKIPPED = 3;
    private static final int COUNT = 4;
    private static final int OUTPUT = 5;

    private final Method function;
    private final CodeBuilder code;
    private final int row;

    private LoopGenerator(Method function, CodeBuilder code) {
        this.function = function;
        this.code = code;
        row = code.allocateLocal(TypeKind.INT);
    }

    static FunctionLoop loopOf(Method function) {
        return LOOPS.computeIfAbsent(function, LoopGenerator::generate);
    }

    private static FunctionLoop generate(Method function) {
        ClassDesc name =
                ClassDesc.of(LoopGenerator.class.getPackageName(), "Loop_" + function.getName());
        MethodTypeDesc run =
                MethodTypeDesc.of(
                        CD_void,
                        describe(CallSite.class),
                        VECTOR.arrayType(),
                        CD_boolean.arrayType(),
                        CD_int,
                        CD_Object);
        byte[] bytes = ClassFile.of().build(name, type -> writeClass(type, function, run));
        try {
            return (FunctionLoop)
                    MethodHandles.lookup()
                            .defineHiddenClass(bytes, true)
                            .lookupClass()
                            .getConstructor()
                            .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot derive the loop of " + function, e);
        }
    }

    private static void writeClass(ClassBuilder type, Method function, MethodTypeDesc run) {
        type.withInterfaceSymbols(describe(FunctionLoop.class))
                .withMethodBody(
                        INIT_NAME,
                        MTD_void,
                        ClassFile.ACC_PUBLIC,
                        code ->
                                code.aload(0)
                                        .invokespecial(CD_Object, INIT_NAME, MTD_void)
                                        .return_())
                .withMethodBody(
                        "run",
                        run,
                        ClassFile.ACC_PUBLIC,
                        code -> new LoopGenerator(function, code).writeLoop());
    }

    private void writeLoop() {
        boolean primitive = function.getReturnType().isPrimitive();
        List<Runnable> arguments = new ArrayList<>();
        int input = 0;
        for (Class<?> parameter : function.getParameterTypes()) {
            arguments.add(
                    parameter == CallSite.class
                            ? () -> code.aload(SITE)
                            : prepareArgument(parameter, input++));
        }
        int output = code.allocateLocal(TypeKind.REFERENCE);
        code.aload(OUTPUT).checkcast(primitive ? LONGS : BUILDER).astore(output);

        Label top = code.newLabel();
        Label call = code.newLabel();
        Label next = code.newLabel();
        Label end = code.newLabel();
        code.iconst_0().istore(row).labelBinding(top).iload(row).iload(COUNT).if_icmpge(end);
        code.aload(SKIPPED).ifnull(call).aload(SKIPPED).iload(row).baload().ifeq(call);
        if (!primitive) {
            code.aload(output).invokevirtual(BUILDER, "appendNull", MTD_void);
        }
        code.goto_(next).labelBinding(call).aload(output);
        if (primitive) {
            code.iload(row);
        }
        arguments.forEach(Runnable::run);
        MethodType type =
                MethodType.methodType(function.getReturnType(), function.getParameterTypes());
        code.invokestatic(
                describe(function.getDeclaringClass()),
                function.getName(),
                type.describeConstable().orElseThrow());
        storeResult();
        code.labelBinding(next).iinc(row, 1).goto_(top).labelBinding(end).return_();
    }

    /// Loads an input into a local, and returns what pushes its value for the current row.
    private Runnable prepareArgument(Class<?> parameter, int input) {
        int local = code.allocateLocal(TypeKind.REFERENCE);
        code.aload(INPUTS).loadConstant(input).aaload();
        if (parameter.isPrimitive()) {
            ClassDesc longs = describe(LongVector.class);
            code.checkcast(longs)
                    .invokevirtual(longs, "values", MethodTypeDesc.of(LONGS))
                    .astore(local);
            return () -> pushPrimitive(parameter, local);
        }
        if (parameter == String.class || (parameter == Bytes.class && cannotKeepArguments())) {
            ClassDesc strings = describe(BytesVector.class);
            code.checkcast(strings).astore(local);
            return () -> {
                code.aload(local)
                        .iload(row)
                        .invokevirtual(
                                strings, "bytes", MethodTypeDesc.of(describe(Bytes.class), CD_int));
                if (parameter == String.class) {
                    code.invokevirtual(
                            describe(Bytes.class), "toString", MethodTypeDesc.of(CD_String));
                }
            };
        }
        code.astore(local);
        return () ->
                code.aload(local)
                        .iload(row)
                        .invokeinterface(VECTOR, "value", MethodTypeDesc.of(CD_Object, CD_int))
                        .checkcast(describe(parameter));
    }

    /// An object that is returned could hold a view of bytes that the next batch overwrites.
    private boolean cannotKeepArguments() {
        Class<?> result = function.getReturnType();
        return result.isPrimitive() || result == Bytes.class || result == String.class;
    }

    private void pushPrimitive(Class<?> parameter, int local) {
        code.aload(local).iload(row).laload();
        if (parameter == double.class) {
            code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
        } else if (parameter == boolean.class) {
            code.l2i();
        }
    }

    private void storeResult() {
        Class<?> result = function.getReturnType();
        if (!result.isPrimitive()) {
            code.invokestatic(
                    describe(FunctionLoop.class),
                    "append",
                    MethodTypeDesc.of(CD_void, BUILDER, CD_Object),
                    true);
            return;
        }
        if (result == double.class) {
            code.invokestatic(
                    CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double));
        } else if (result == boolean.class) {
            code.i2l();
        }
        code.lastore();
    }

    private static ClassDesc describe(Class<?> type) {
        return type.describeConstable().orElseThrow();
    }
}
