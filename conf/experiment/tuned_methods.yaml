# @package _global_
# Every method but the networks, tuned inside each fold with one budget. Takes about an hour on two cores.
sweeps:
  - dataset=hmdd2,hmdd3 protocol=kfold tune=nested
    predictor=stack,dlrmc,lsgsp,mcmda,rlsmda,hdmp,wbsmda,egbmmda,lrsslmda,mda_skf,ncpmda,pbmda,imcmda,grnmf,mdhgi,blharmda,hgimda,rwrmda,nrlmf,ease,ials
