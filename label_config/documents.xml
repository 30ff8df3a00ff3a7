<View>
  <!-- Whole documents, with one label a sentence. Replace the labels with your own. -->
  <View style="position: sticky; top: 0; z-index: 2; background: var(--color-neutral-background, white); padding-top: 8px">
    <Labels name="label" toName="text">
      <Label value="Evidence"/>
      <Label value="Finding"/>
    </Labels>
  </View>
  <View style="line-height: 1.8; max-width: 60em">
    <Text name="text" value="$text"/>
  </View>
</View>
