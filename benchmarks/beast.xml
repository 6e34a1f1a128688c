<!-- BEAST 2.7's nearest model: a lognormal relaxed clock for IGR. For benchmarks/sampler.py. -->
<beast version="2.7" namespace="beast.base.evolution.alignment:beast.base.evolution.tree:beast.base.evolution.tree.coalescent:beast.base.evolution.operator:beast.base.evolution.operator.kernel:beast.base.evolution.sitemodel:beast.base.evolution.substitutionmodel:beast.base.evolution.likelihood:beast.base.evolution.speciation:beast.base.evolution.branchratemodel:beast.base.inference:beast.base.inference.parameter:beast.base.inference.distribution:beast.base.inference.operator:beast.base.inference.operator.kernel">
  <data id="words" dataType="binary" ascertained="true" excludefrom="0" excludeto="1">
$sequences
  </data>
  <run spec="MCMC" chainLength="$steps">
    <state>
      <stateNode id="tree" spec="Tree"><taxonset spec="TaxonSet" alignment="@words"/></stateNode>
      <stateNode id="pi" spec="RealParameter" lower="0" upper="1" value="0.95 0.05"/>
      <stateNode id="alpha" spec="RealParameter" lower="0" value="1"/>
      <stateNode id="net" spec="RealParameter" lower="0" upper="100000" value="10"/>
      <stateNode id="turnover" spec="RealParameter" lower="0" upper="1" value="0.5"/>
      <stateNode id="sigma" spec="RealParameter" lower="0" value="0.3"/>
      <stateNode id="categories" spec="IntegerParameter" dimension="$branches" value="1"/>
    </state>
    <init spec="ClusterTree" initial="@tree" taxa="@words" clusterType="upgma"/>
    <distribution id="posterior" spec="CompoundDistribution">
      <distribution spec="BirthDeathGernhard08Model" tree="@tree" birthDiffRate="@net" relativeDeathRate="@turnover" sampleProbability="0.2"/>
      <distribution spec="Prior" x="@alpha"><distr spec="Exponential" mean="1"/></distribution>
      <distribution spec="Prior" x="@sigma"><distr spec="Exponential" mean="0.33"/></distribution>
      <distribution id="LnL" spec="TreeLikelihood" data="@words" tree="@tree">
        <siteModel spec="SiteModel" gammaCategoryCount="4" shape="@alpha">
          <substModel spec="GeneralSubstitutionModel" rates="1 1">
            <frequencies spec="Frequencies" frequencies="@pi"/>
          </substModel>
        </siteModel>
        <branchRateModel spec="UCRelaxedClockModel" tree="@tree" rateCategories="@categories" clock.rate="1">
          <distr spec="LogNormalDistributionModel" M="1" S="@sigma" meanInRealSpace="true"/>
        </branchRateModel>
      </distribution>
    </distribution>
    <operator spec="BactrianDeltaExchangeOperator" parameter="@pi" delta="0.005" weight="2"/>
    <operator spec="BactrianScaleOperator" parameter="@alpha" weight="1"/>
    <operator spec="BactrianScaleOperator" parameter="@net" weight="3"/>
    <operator spec="BactrianScaleOperator" parameter="@turnover" weight="3"/>
    <operator spec="BactrianScaleOperator" parameter="@sigma" weight="3"/>
    <operator spec="IntRandomWalkOperator" parameter="@categories" windowSize="1" weight="10"/>
    <operator spec="SwapOperator" intparameter="@categories" weight="10"/>
    <operator spec="UniformOperator" parameter="@categories" weight="10"/>
    <operator spec="BactrianScaleOperator" tree="@tree" rootOnly="true" scaleFactor="0.1" upper="10" weight="3"/>
    <operator spec="EpochFlexOperator" tree="@tree" scaleFactor="0.1" weight="2"/>
    <operator spec="EpochFlexOperator" tree="@tree" scaleFactor="0.1" fromOldestTipOnly="false" weight="2"/>
    <operator spec="TreeStretchOperator" tree="@tree" scaleFactor="0.01" weight="2"/>
    <operator spec="BactrianNodeOperator" tree="@tree" weight="30"/>
    <operator spec="BactrianSubtreeSlide" tree="@tree" weight="15"/>
    <operator spec="Exchange" tree="@tree" weight="15"/>
    <operator spec="Exchange" tree="@tree" isNarrow="false" weight="0.5"/>
    <operator spec="WilsonBalding" tree="@tree" weight="0.5"/>
    <logger fileName="trace.log" logEvery="$every">
      <log idref="LnL"/><log id="T" spec="TreeStatLogger" tree="@tree"/><log idref="pi"/>
      <log idref="alpha"/><log idref="net"/><log idref="turnover"/><log idref="sigma"/>
    </logger>
  </run>
</beast>
