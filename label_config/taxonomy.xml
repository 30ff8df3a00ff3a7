<View>
  <!-- Whole documents, with labels from a tree. Replace the choices with your own. -->
  <View style="position: sticky; top: 0; z-index: 2; background: var(--color-neutral-background, white); padding-top: 8px">
    <Taxonomy name="label" toName="text" labeling="true" showFullPath="true">
      <Choice value="Evidence" color="#1f77b4"/>
      <Choice value="Reasoning">
        <Choice value="Finding" color="#e8710a"/>
      </Choice>
    </Taxonomy>
  </View>
  <View className="named-spans" style="line-height: 1.8; max-width: 60em">
    <!-- A tree's labels have no row of coloured buttons to read the spans by, so each span says its own. -->
    <Style>.named-spans .htx-highlight.htx-no-label::after { display: inline; }</Style>
    <Text name="text" value="$text"/>
  </View>
  <View className="glossator">
    <Style>
      .glossator { position: sticky; bottom: 0; z-index: 2; margin-top: 12px; padding: 4px 0; }
      .glossator { background: var(--color-neutral-background, white); border-top: 1px solid #8884; }
      .glossator .tools { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: center; }
      .glossator .lsf-labels { margin: 4px 0; }
      .glossator a { color: var(--color-primary-content, #3451b2); text-decoration: underline; }
      .glossator .panel { max-height: 34vh; overflow-y: auto; font-size: 13px; }
      .glossator .panel form, .glossator .panel:not(:has([data-testid="textarea-region"])) { display: none; }
      .glossator:has(details:not([open])) .panel { display: none; }
      .glossator:not(:has([data-testid="textarea-region"])) details { display: none; }
      .glossator details { display: inline-block; margin-left: 12px; cursor: pointer; }
      .lsf-detailed-region__meta-text, .lsf-region-meta__content_type_text { word-break: break-word !important; }
    </Style>
    <View className="tools">
      <Labels name="glossator_probe" toName="text" smartOnly="true">
        <Label value="Find similar" background="#8a8f98"/>
      </Labels>
      <HyperText name="glossator_link" value="link" inline="true" clickableLinks="true" selectionEnabled="false">
        <a href="http://127.0.0.1:9090/lateral?length=$text.length" target="_blank" referrerpolicy="unsafe-url">Label similar sentences on the lateral page ↗</a>
        <details open="open"><summary>List</summary></details>
      </HyperText>
    </View>
    <View className="panel">
      <TextArea name="glossator_panel" toName="text" smart="false" maxSubmissions="1"/>
    </View>
  </View>
</View>
