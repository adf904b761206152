package io.coppice.engine.serial;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.coppice.engine.collect.Lists;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.RecordComponent;
import java.util.List;

/// Generates the codec of a record, which writes its components in order. Reflection took a fifth of a cluster's time.
final class RecordCodecs {
    private static final ClassDesc CODEC = describe(MessageCodec.class);
    private static final ClassDesc BUFFER = describe(MessageBuffer.class);
    private static final MethodTypeDesc WRITE = MethodTypeDesc.of(CD_void, CD_Object, BUFFER);
    private static final MethodTypeDesc READ = MethodTypeDesc.of(CD_Object, BUFFER);
    private static final String PARTS = "parts";

    private final ClassDesc record;
    private final ClassDesc generated;
    private final List<RecordComponent> components;

    private RecordCodecs(Class<?> type) {

        record = describe(type);
        generated = ClassDesc.of(type.getName() + "Codec");
        components = List.of(type.getRecordComponents());
    }

    /// @param parts to hold, before the first use, the codec of each component for which [#needsCodec] holds
    static MessageCodec generate(Class<?> type, MessageCodec[] parts) {
        try {
            return (MessageCodec)
                    MethodHandles.privateLookupIn(type, MethodHandles.lookup())
                            .defineHiddenClass(
                                    new RecordCodecs(type).build(),
                                    true,
                                    MethodHandles.Lookup.ClassOption.NESTMATE)
                            .lookupClass()
                            .getConstructors()[0]
                            .newInstance((Object) parts);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("no codec can be made for " + type, e);
        }
    }

    static boolean needsCodec(RecordComponent component) {
        return !component.getType().isPrimitive()
                && !component.getAccessor().isAnnotationPresent(JsonIgnore.class);
    }

    private static ClassDesc describe(Class<?> type) {
        return type.describeConstable().orElseThrow();
    }

    /// No method has a branch, so none needs stack maps.
    private byte[] build() {
        return ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS)
                .build(
                        generated,
                        codec ->
                                codec.withFlags(ACC_PUBLIC | ACC_FINAL)
                                        .withInterfaceSymbols(CODEC)
                                        .withField(PARTS, CODEC.arrayType(), ACC_FINAL)
                                        .withMethodBody(
                                                INIT_NAME,
                                                MethodTypeDesc.of(CD_void, CODEC.arrayType()),
                                                ACC_PUBLIC,
                                                this::construct)
                                        .withMethodBody("write", WRITE, ACC_PUBLIC, this::write)
                                        .withMethodBody("read", READ, ACC_PUBLIC, this::read));
    }

    private void construct(CodeBuilder code) {
        code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
        code.aload(0).aload(1).putfield(generated, PARTS, CODEC.arrayType()).return_();
    }

    private void write(CodeBuilder code) {
        code.aload(1).checkcast(record).astore(1);
        for (RecordComponent component : components) {
            ClassDesc held = describe(component.getType());
            if (needsCodec(component)) {
                loadCodec(component, code).aload(1).getfield(record, component.getName(), held);
                code.aload(2).invokeinterface(CODEC, "writeNullable", WRITE);
            } else if (held.isPrimitive()) {
                code.aload(2).aload(1).getfield(record, component.getName(), held);
                toLong(TypeKind.from(held), code);
                code.invokevirtual(BUFFER, "putLong", MethodTypeDesc.of(CD_void, CD_long));
            }
        }
        code.return_();
    }

    private void read(CodeBuilder code) {
        List<ClassDesc> types = Lists.map(components, component -> describe(component.getType()));
        code.new_(record).dup();
        for (RecordComponent component : components) {
            ClassDesc held = describe(component.getType());
            if (needsCodec(component)) {
                loadCodec(component, code)
                        .aload(1)
                        .invokeinterface(CODEC, "readNullable", READ)
                        .checkcast(held);
            } else if (held.isPrimitive()) {
                code.aload(1).invokevirtual(BUFFER, "getLong", MethodTypeDesc.of(CD_long));
                fromLong(TypeKind.from(held), code);
            } else {
                code.aconst_null();
            }
        }
        code.invokespecial(record, INIT_NAME, MethodTypeDesc.of(CD_void, types)).areturn();
    }

    private CodeBuilder loadCodec(RecordComponent component, CodeBuilder code) {
        return code.aload(0)
                .getfield(generated, PARTS, CODEC.arrayType())
                .loadConstant(components.indexOf(component))
                .aaload();
    }

    private static void toLong(TypeKind kind, CodeBuilder code) {
        if (kind == TypeKind.FLOAT || kind == TypeKind.DOUBLE) {
            code.conversion(kind, TypeKind.DOUBLE)
                    .invokestatic(
                            CD_Double,
                            "doubleToRawLongBits",
                            MethodTypeDesc.of(CD_long, CD_double));
        } else {
            code.conversion(kind, TypeKind.LONG);
        }
    }

    private static void fromLong(TypeKind kind, CodeBuilder code) {
        if (kind == TypeKind.FLOAT || kind == TypeKind.DOUBLE) {
            code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long))
                    .conversion(TypeKind.DOUBLE, kind);
        } else {
            code.conversion(TypeKind.LONG, kind);
        }
    }
}
