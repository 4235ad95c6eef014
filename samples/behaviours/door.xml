<?xml version="1.0" encoding="UTF-8"?>
<!-- A tree in BehaviorTree.CPP's format, to try `ovenbird behaviour import` on. -->
<root BTCPP_format="4" main_tree_to_execute="Visit">
  <BehaviorTree ID="Visit">
    <Sequence name="visit-the-vault">
      <Script code="knocks := 0; manner := 'polite'"/>
      <WalkTo place="4;0;-2" _skipIf="distance &lt; 1"/>
      <Fallback name="get-it-open">
        <ScriptCondition code="open &amp;&amp; !guarded"/>
        <SubTree ID="Knock" patience="3" knocks="{knocks}"/>
        <Timeout msec="4000">
          <PickLock tool="{tool}" _onFailure="manner := 'rough'"/>
        </Timeout>
      </Fallback>
      <Parallel success_count="1">
        <Action ID="Enter" manner="{manner}"/>
        <Sleep msec="2500"/>
      </Parallel>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Knock">
    <RetryUntilSuccessful num_attempts="5">
      <Precondition if="knocks &lt; patience" else="FAILURE">
        <KnockOnce _post="knocks += 1"/>
      </Precondition>
    </RetryUntilSuccessful>
  </BehaviorTree>
  <TreeNodesModel>
    <Action ID="PickLock">
      <output_port name="tool"/>
      <input_port name="care" default="0.5"/>
    </Action>
  </TreeNodesModel>
</root>
