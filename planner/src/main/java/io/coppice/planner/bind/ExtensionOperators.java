package io.coppice.planner.bind;

import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.Schema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.planner.algebra.Rex;
import io.coppice.sql.ast.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/// Resolves an operator among those of the extensions on the search path, with the built-in ones as rivals.
record ExtensionOperators(BindContext binding) {
    /// @param written the symbol, after its schema and a dot if it has one
    RexNode resolve(String written, List<RexNode> operands, int position) {
        CallResolver calls = new CallResolver(binding);
        int dot = written.lastIndexOf('.');
        String symbol = written.substring(dot + 1);
        List<FunctionDefinition> offered = Functions.ofExtensionsByName(symbol);
        if (offered.isEmpty()) {
            return calls.operator(written, operands, position);
        }
        List<Schema> schemas =
                binding.names()
                        .schemas(
                                new QualifiedName(
                                        null,
                                        dot < 0 ? null : written.substring(0, dot),
                                        symbol,
                                        position));
        List<FunctionDefinition> visible = new ArrayList<>();
        for (FunctionDefinition function : offered) {
            if (installed(function).map(this::schemaOf).filter(schemas::contains).isPresent()) {
                visible.add(function);
            }
        }
        if (visible.isEmpty()) {
            return calls.operator(written, operands, position);
        }
        List<OverloadResolver.Candidate<CallResolver.Match>> best =
                OverloadResolver.best(
                        CallResolver.candidates(
                                Lists.concat(visible, Functions.byName(written)),
                                operands.size(),
                                List.of()),
                        Rex.types(operands),
                        true);
        if (best.size() > 1) {
            throw CallResolver.unresolvedOperator(written, operands, true).at(position);
        }
        if (best.isEmpty() || !visible.contains(best.getFirst().target().function())) {
            return calls.operator(written, operands, position);
        }
        FunctionDefinition function = best.getFirst().target().function();
        Extension extension = installed(function).orElseThrow();
        binding.noteLookup(schemaOf(extension));
        BindTrace trace = binding.trace();
        if (trace != null) {
            trace.operators.put(QualifiedName.of(written, position), extension.oid());
        }
        return Rex.invoke(
                function,
                calls.convert(best.getFirst().parameters(), operands),
                function.resultType());
    }

    private Optional<Extension> installed(FunctionDefinition function) {
        return function.extension()
                .flatMap(
                        name ->
                                binding.context
                                        .catalog()
                                        .findExtension(binding.context.database(), name));
    }

    private Schema schemaOf(Extension extension) {
        return binding.context.catalog().schema(extension.schema());
    }
}
