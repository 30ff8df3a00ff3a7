<View>
  <!-- Whole documents, with labels from a tree. Replace the choices with your own. -->
  <View style="position: sticky; top: 0; z-index: 2; background: var(--color-neutral-background, white); padding-top: 8px">
    <Taxonomy name="label" toName="text" labeling="true" showFullPath="true">
      <Choice value="Evidence"/>
      <Choice value="Reasoning">
        <Choice value="Finding"/>
      </Choice>
    </Taxonomy>
  </View>
  <View style="line-height: 1.8; max-width: 60em">
    <Text name="text" value="$text"/>
  </View>
</View>
