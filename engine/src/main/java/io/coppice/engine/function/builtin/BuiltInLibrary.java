package io.coppice.engine.function.builtin;

import io.coppice.engine.function.AggregateFolds;
import io.coppice.engine.function.FunctionLibrary;
import io.coppice.engine.function.RoutineCalls;
import io.coppice.engine.function.TriggerCalls;
import io.coppice.engine.textsearch.HeadlineFunctions;
import io.coppice.engine.textsearch.JsonVectorFunctions;
import io.coppice.engine.textsearch.ParserFunctions;
import io.coppice.engine.textsearch.RankFunctions;
import io.coppice.engine.textsearch.TextSearchFunctions;
import io.coppice.engine.textsearch.TsQueryFunctions;
import io.coppice.engine.textsearch.TsVectorFunctions;
import java.util.List;

/// The functions that every node has.
public final class BuiltInLibrary implements FunctionLibrary {
    @Override
    public List<Class<?>> classes() {
        return List.of(
                Casts.class,
                TimeCasts.class,
                IntegerArithmetic.class,
                FloatArithmetic.class,
                NumericArithmetic.class,
                TimeArithmetic.class,
                TimeParts.class,
                TimeFunctions.class,
                BucketFunctions.class,
                LikeOperators.class,
                StringFunctions.class,
                Series.class,
                SyntaxFunctions.class,
                ArrayFunctions.class,
                PartAssignments.class,
                JsonbOperators.class,
                JsonFunctions.class,
                JsonBuilders.class,
                JsonRecords.class,
                SqlJsonFunctions.class,
                DomainConstraints.class,
                JsonPathFunctions.class,
                ZonedTimeFunctions.class,
                NetworkFunctions.class,
                MacAddressFunctions.class,
                MoneyFunctions.class,
                MoneyWords.class,
                RangeFunctions.class,
                RangeOperators.class,
                RangeAggregates.class,
                TextSearchFunctions.class,
                HeadlineFunctions.class,
                JsonVectorFunctions.class,
                ParserFunctions.class,
                RankFunctions.class,
                TsQueryFunctions.class,
                TsVectorFunctions.class,
                RegexFunctions.class,
                BinaryFunctions.class,
                UuidGenerators.class,
                ByteaFunctions.class,
                BitFunctions.class,
                BitStringFunctions.class,
                DegreeFunctions.class,
                SpecialFunctions.class,
                UnicodeFunctions.class,
                IdentifierFunctions.class,
                PeriodFunctions.class,
                Formatting.class,
                SizeFunctions.class,
                Collations.class,
                GeneralFunctions.class,
                RoutineCalls.class,
                CodeFunctions.class,
                TriggerCalls.class,
                AggregateFolds.class,
                BasicAggregates.class,
                OrderedSetAggregates.class,
                StatisticalAggregates.class);
    }
}
