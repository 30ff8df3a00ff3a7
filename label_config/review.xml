<View className="review">
  <!-- Review tasks. `glossator connect` makes this project, and each task brings its own labels and rows. -->
  <Style>
    .review { max-width: 76em; }
    .review-seed { position: sticky; top: 0; z-index: 2; padding: 4px 0 2px; border-bottom: 2px solid #8886; background: var(--color-neutral-background, white); }
    .review-seed .lsf-htx-richtext { font-size: 1.1em; font-weight: 600; line-height: 1.4; max-height: 7em; overflow-y: auto; }
    .review-about .lsf-htx-richtext { font-size: 0.85em; font-weight: 400; }
    .review-about { padding-left: 8px; }
    .review-about a { text-decoration: underline; }
    .review .lsf-choices { margin: 4px 0; }
    .review-seed .lsf-choices { padding-left: 8px; }
    .review-rows .lsf-choice { line-height: 1.35; border-bottom: 1px solid #8883; }
    .review-rows label { position: relative; padding: 3px 2.5em 4px 8px; line-height: 1.35; font-weight: 400; }
    .review-rows label:has(input:checked) { background: #2ca02c14; }
    .review-rows sup { position: absolute; right: 8px; top: 1.4em; opacity: 0.6; }
    .review-rows mark { background: #ffd54f99; color: inherit; padding: 0; }
    .review-rows del { color: #d62728; }
    .review-copies { margin-left: 0.5em; padding: 0 0.5em; border-radius: 1em; background: #1f77b4; color: white; font-size: 0.85em; white-space: nowrap; }
    .review-context { display: block; font-size: 0.8em; line-height: 1.3; opacity: 0.7; }
    .review-context a { color: inherit; text-decoration: underline; }
  </Style>
  <View className="review-seed">
    <View className="review-about">
      <HyperText name="about" value="$about" inline="true" clickableLinks="true" selectionEnabled="false"/>
    </View>
    <Text name="seed" value="$seed"/>
    <Choices name="label" toName="seed" value="$labels" choice="single-radio" showInline="true" required="true"
             requiredMessage="Choose the label for the ticked sentences, or skip this task."/>
  </View>
  <View className="review-rows">
    <Choices name="members" toName="seed" value="$options" choice="multiple" layout="vertical"/>
  </View>
</View>
