<View>
  <!-- One sentence a task. Replace the choices with your own. -->
  <View style="font-size: 1.15em; line-height: 1.7; max-width: 60em">
    <Text name="text" value="$text"/>
  </View>
  <Choices name="label" toName="text" choice="single" showInline="true">
    <Choice value="Evidence"/>
    <Choice value="Finding"/>
  </Choices>
</View>
