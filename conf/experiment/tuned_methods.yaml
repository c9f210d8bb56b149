# @package _global_
# Every method whose fit takes seconds, tuned inside each fold with one budget. Needs the torch extra, and hours.
# experiment=networks has the rest.
sweeps:
  - dataset=hmdd2,hmdd3 protocol=kfold tune=nested
    predictor=stack,dlrmc,lsgsp,mcmda,rlsmda,hdmp,wbsmda,egbmmda,lrsslmda,mda_skf,ncpmda,pbmda,imcmda,grnmf,mdhgi,blharmda,hgimda,rwrmda,nrlmf,ease,ials,nimcgcn,minimda,lightgcn
