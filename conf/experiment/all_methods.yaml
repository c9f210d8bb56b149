# @package _global_
# Every bundled method on hmdd2 and hmdd3: leak-free, 5-fold. Needs the torch extra for nimcgcn.
sweeps:
  - dataset=hmdd2,hmdd3 protocol=kfold
    predictor=stack,dlrmc,lsgsp,mcmda,rlsmda,hdmp,wbsmda,egbmmda,lrsslmda,mda_skf,idnc,gstrw,ncpmda,pbmda,imcmda,grnmf,nimcgcn
