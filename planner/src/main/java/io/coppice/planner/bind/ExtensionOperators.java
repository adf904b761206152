package io.coppice.planner.bind;

import static java.util.Objects.requireNonNull;

import io.coppice.catalog.model.Extension;
import io.coppice.catalog.model.Schema;
import io.coppice.engine.collect.Lists;
import io.coppice.engine.function.FunctionDefinition;
import io.coppice.engine.function.Functions;
import io.coppice.engine.types.SqlType;
import io.coppice.planner.algebra.Rex;
import io.coppice.planner.bind.CallResolver.Match;
import io.coppice.planner.bind.OverloadResolver.Candidate;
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
        QualifiedName name =
                new QualifiedName(
                        null, dot < 0 ? null : written.substring(0, dot), symbol, position);
        List<Candidate<Match>> all = new ArrayList<>();
        for (Candidate<Match> each :
                CallResolver.candidates(
                        Functions.ofExtensionsByName(symbol), operands.size(), List.of())) {
            Extension extension = installed(each.target().function()).orElse(null);
            if (extension != null && binding.names().schemas(name).contains(schemaOf(extension))) {
                all.add(
                        new Candidate<>(
                                each.target(),
                                Lists.map(
                                        each.parameters(),
                                        type ->
                                                extension.resolve(
                                                        type, binding.context.catalog()))));
            }
        }
        if (all.isEmpty()) {
            return calls.operator(written, operands, position);
        }
        all.addAll(CallResolver.candidates(Functions.byName(written), operands.size(), List.of()));
        List<Candidate<Match>> best = OverloadResolver.best(all, Rex.types(operands), true);
        if (best.size() > 1) {
            throw CallResolver.unresolvedOperator(written, operands, true).at(position);
        }
        Extension extension =
                best.isEmpty() ? null : installed(best.getFirst().target().function()).orElse(null);
        if (extension == null) {
            return calls.operator(written, operands, position);
        }
        binding.noteLookup(schemaOf(extension));
        BindTrace trace = binding.trace();
        if (trace != null) {
            trace.operators.put(QualifiedName.of(written, position), extension.oid());
        }
        FunctionDefinition function = best.getFirst().target().function();
        List<SqlType> parameters = best.getFirst().parameters();
        SqlType element = requireNonNull(OverloadResolver.element(parameters, Rex.types(operands)));
        SqlType result =
                extension.resolve(
                        OverloadResolver.concrete(function.resultType(), element),
                        binding.context.catalog());
        RexNode call = Rex.invoke(function, calls.convert(parameters, operands), result);
        return binding.domains.checked(call, result);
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
